// Totals of tokens and cost. They come from sums kept by session, rate and quarter hour, so no
// event is read, except to split a session between tasks.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "history/cost/prices.hpp"
#include "history/store/sessions.hpp"

namespace annals::history {

enum class UsageKey : std::uint8_t {
  block,
  day,
  week,
  month,
  model,
  host,
  workspace,
  session,
  branch,
  task
};

[[nodiscard]] std::span<const std::string_view> usage_key_names();  // In that order.
[[nodiscard]] std::string_view name_of(UsageKey key);
[[nodiscard]] constexpr bool is_of_time(UsageKey key) { return key <= UsageKey::month; }

// A time in which a session, with its subagents, worked on a task.
struct TaskSpan {
  std::string session;
  Time from = 0;
  Time until = 0;
  std::int64_t task = 0;
};

struct UsageRow {
  // One for each key; empty where the log does not say. Days are local, a week is named by its
  // Monday, and a block by its start in RFC 3339.
  std::vector<std::string> labels;
  Spending spending;
  SessionId session = 0;  // If that is among the keys.
};

struct Usage {
  std::vector<UsageKey> keys;
  std::vector<UsageRow> rows;  // By time if that is the first key, else the largest first.
  Spending total;
  std::set<std::string> unpriced_models;
};

// The filter's times apply to each call, to the quarter hour. Where spans overlap, the later
// counts.
[[nodiscard]] Usage total_usage(Store& store, const SessionFilter& filter,
                                std::vector<UsageKey> keys,
                                const std::vector<TaskSpan>& spans = {});

// Without its subagents.
[[nodiscard]] Spending spending_of(Store& store, SessionId session);

// The block that holds the present.
struct CurrentBlock {
  Time start = 0;
  Time end = 0;
  Spending spending;
  std::optional<double> usd_an_hour;  // Since its first call.
};

// Nothing if no block has begun, or the filter's sessions have no call in it. Its times are
// ignored.
[[nodiscard]] std::optional<CurrentBlock> current_block(Store& store, SessionFilter filter);

}  // namespace annals::history
