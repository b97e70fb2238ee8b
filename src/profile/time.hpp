// Where a run's time went. What the log cannot tell is left unset, not zero.
#pragma once

#include "events/activity.hpp"
#include "profile/calls.hpp"

namespace annals::profile {

struct Work {
  std::int64_t provider_ms = 0;
  std::array<std::int64_t, activity_names.size()> by_activity{};

  [[nodiscard]] std::int64_t tools_ms() const;
  [[nodiscard]] std::int64_t total_ms() const { return provider_ms + tools_ms(); }
};

// As the provider reports it.
struct ProviderSplit {
  std::optional<std::int64_t> prefill_ns;
  std::optional<std::int64_t> generation_ns;
  std::optional<std::int64_t> load_ns;
  std::int64_t whole_ns = 0;  // What they are shares of.
};

struct Slice {
  std::int64_t provider_ms = 0;
  std::int64_t tools_ms = 0;
  std::int64_t idle_ms = 0;
};

struct TimeSplit {
  std::optional<Work> work;
  std::optional<std::int64_t> idle_ms;  // With it, the parts add up to the wall time.
  bool is_estimate = false;             // The provider's time is read from the gaps between events.
  ProviderSplit provider;
  std::vector<std::pair<std::string, Work>> phases;
  std::vector<std::optional<std::int64_t>> turn_ms;
  std::vector<Slice> timeline;  // The wall time, in at most 120 slices of one length.

  [[nodiscard]] std::optional<std::int64_t> wall_ms() const {
    return work && idle_ms ? std::optional(work->total_ms() + *idle_ms) : std::nullopt;
  }
};

[[nodiscard]] TimeSplit split_time(const Run& run, const std::vector<Turn>& turns,
                                   const std::vector<Call>& calls);

}  // namespace annals::profile
