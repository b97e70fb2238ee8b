// Token totals. They come from sums kept by session, model and quarter hour, so no event is read.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "history/store/sessions.hpp"

namespace annals::history {

enum class UsageKey : std::uint8_t { day, month, model, host, workspace, session };

[[nodiscard]] std::span<const std::string_view> usage_key_names();  // In that order.
[[nodiscard]] std::string_view name_of(UsageKey key);

struct Spending {
  Tokens tokens;
  // What the logs state and, for calls where they do not, what the user's prices give.
  std::optional<double> cost_usd;
  std::int64_t unpriced_tokens = 0;

  Spending& operator+=(const Spending& other);

  // The share of all input that was read from the cache. Nothing without input.
  [[nodiscard]] std::optional<double> cache_hit_rate() const;
};

struct UsageRow {
  std::vector<std::string> labels;  // One for each key; empty where the log does not say.
  Spending spending;
};

struct Usage {
  std::vector<UsageKey> keys;
  std::vector<UsageRow> rows;  // By time if that is the first key, else the largest first.
  Spending total;
};

// The filter's times apply to each call, to the quarter hour.
[[nodiscard]] Usage total_usage(Store& store, const SessionFilter& filter,
                                std::vector<UsageKey> keys);

}  // namespace annals::history
