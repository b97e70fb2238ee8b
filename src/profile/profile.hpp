// A run's profile: its time, generation, history and cache, and what would save the most.
#pragma once

#include "profile/caching.hpp"
#include "profile/cost.hpp"
#include "profile/ending.hpp"
#include "profile/growth.hpp"
#include "profile/time.hpp"

namespace annals::profile {

struct Generation {
  std::optional<std::int64_t> output_tokens;
  std::optional<std::int64_t> duration_ms;
  std::int64_t turns = 0;
  std::int64_t bytes_written = 0;
  std::int64_t bytes_edited = 0;
};

struct Finding {
  std::string text;
  // At most.
  std::int64_t saves_ms = 0;
  std::int64_t saves_tokens = 0;
};

struct Profile {
  SessionInfo session;
  Ending ending;
  std::map<std::string, std::string> settings;
  TimeSplit time;  // Of the run itself, in which a subagent is a tool.
  std::vector<SlowCall> slowest;
  history::Spending spending;  // This and the next three include its subagents.
  Generation generation;
  std::map<std::string, Generation> by_scope;
  std::map<TurnType, Generation> by_turn_type;
  Growth growth;
  std::vector<CacheUse> cache;  // By turn.
  std::vector<Finding> findings;
};

inline constexpr std::int64_t usual_clip_bytes = 4000;

[[nodiscard]] Profile profile_of(const Run& run, history::Prices& prices, std::int64_t clip_bytes);
[[nodiscard]] std::vector<Finding> findings_in(const Profile& profile);

// The least time in which the output can be generated.
struct Floor {
  std::int64_t target_ms = 0;
  std::int64_t runs = 0;
  bool is_of_completed_runs = false;
  std::optional<double> output_tokens;
  std::optional<double> tokens_a_second;
  bool is_estimate = false;  // The speed is over all the provider's time, prefill included.

  [[nodiscard]] std::optional<std::int64_t> floor_ms() const;
  [[nodiscard]] std::optional<double> speed_needed() const;
};

[[nodiscard]] Floor floor_of(const std::vector<Profile>& profiles, std::int64_t target_ms);

// Rounded up to seconds, as "6m30s".
[[nodiscard]] std::string duration_text(std::int64_t ms);

}  // namespace annals::profile
