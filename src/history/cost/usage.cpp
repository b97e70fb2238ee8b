#include "history/cost/usage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "base/local_time.hpp"
#include "history/cost/usage_blocks.hpp"
#include "history/store/entry_writer.hpp"

namespace annals::history {
namespace {

constexpr std::string_view spending_columns =
    "model, input, output, cache_read, cache_write, has_cost, cost_nano_usd";

// The row starts with spending_columns.
Spending spending_in(const db::Rows& row, Prices& prices) {
  const Tokens tokens{row.integer(1), row.integer(2), row.integer(3), row.integer(4)};
  const bool log_states_cost = row.integer(5) != 0;
  return log_states_cost ? Spending{tokens, static_cast<double>(row.integer(6)) / 1e9}
                         : prices.of(row.text(0), tokens);
}

// Rows of spending_columns, and then `columns`.
db::Rows usage_rows(Store& store, std::string_view columns, const SessionFilter& filter) {
  const Time until = filter.until != 0 ? filter.until : std::numeric_limits<Time>::max();
  return store.db().query(
      fmt::format("SELECT {}, {} FROM sessions s LEFT JOIN workspaces w ON w.id = workspace "
                  "CROSS JOIN usage WHERE session = s.id AND {} AND ?1 IN ('', host) "
                  "AND ?2 IN (0, s.id) AND ended >= ?3 * {} AND quarter_hour BETWEEN ?3 AND ?4",
                  spending_columns, columns, filter.scope.condition(), quarter_hour_ms),
      filter.host, filter.only, filter.since / quarter_hour_ms, (until - 1) / quarter_hour_ms);
}

// What one sum, or one call, can be grouped by.
struct UsageSource {
  Time time = 0;
  std::string_view rate;
  std::string_view host;
  std::string_view workspace;
  std::string_view name;
  std::string_view branch;
  SessionId session = 0;
  std::int64_t task = 0;
};

class UsageTotals {
 public:
  UsageTotals(std::vector<UsageKey> keys, std::vector<Time> block_starts)
      : usage_{.keys = std::move(keys)}, block_starts_(std::move(block_starts)) {}

  void add(const UsageSource& source, const Spending& spending) {
    labels_.clear();
    for (const UsageKey key : usage_.keys) labels_.push_back(label_of(key, source));
    UsageRow& row = rows_[labels_];
    row.spending += spending;
    if (std::ranges::count(usage_.keys, UsageKey::session) > 0) row.session = source.session;
    usage_.total += spending;
  }

  Usage finish() {
    for (auto& [labels, row] : rows_) usage_.rows.push_back({labels, row.spending, row.session});
    // By cost, unless that is unknown for over a hundredth of the tokens.
    const bool is_priced = usage_.total.unpriced_tokens * 100 <= usage_.total.tokens.total();
    if (!is_of_time(usage_.keys.front()))
      std::ranges::stable_sort(usage_.rows, std::greater(), [&](const UsageRow& row) {
        return std::pair(is_priced ? row.spending.cost_usd.value_or(0) : 0,
                         row.spending.tokens.total());
      });
    return std::move(usage_);
  }

 private:
  std::string label_of(UsageKey key, const UsageSource& source) {
    if (is_of_time(key)) {
      const auto [known, is_new] = times_.try_emplace({key, source.time / quarter_hour_ms});
      if (is_new && source.time != 0) known->second = time_label(key, source.time);
      return known->second;
    }
    if (key == UsageKey::task) return source.task != 0 ? std::to_string(source.task) : "";
    if (key == UsageKey::model) return Rate::of_label(source.rate).model;
    if (key == UsageKey::host) return std::string(source.host);
    if (key == UsageKey::workspace) return std::string(source.workspace);
    if (key == UsageKey::session) return std::string(source.name);
    const std::string branch = Rate::of_label(source.rate).branch;
    return branch.empty() ? std::string(source.branch) : branch;
  }

  [[nodiscard]] std::string time_label(UsageKey key, Time time) const {
    if (key == UsageKey::block) {
      const auto next = std::ranges::upper_bound(block_starts_, time);
      return next == block_starts_.begin() ? "" : format_time(*std::prev(next));
    }
    const std::string day = local_day(
        key == UsageKey::week ? start_of_local_day(time, -days_since_monday(time)) : time);
    return key == UsageKey::month ? day.substr(0, day.rfind('-')) : day;
  }

  Usage usage_;
  std::vector<Time> block_starts_;
  std::map<std::vector<std::string>, UsageRow> rows_;
  std::map<std::pair<UsageKey, std::int64_t>, std::string> times_;  // By quarter hour.
  std::vector<std::string> labels_;
};

// A subagent's own claims go before those of the session that started it.
std::int64_t task_at(Time time, const SessionInfo& info, const std::vector<TaskSpan>& spans) {
  const TaskSpan* best = nullptr;
  const auto rank = [&](const TaskSpan& span) {
    return std::pair(span.session == info.id, span.from);
  };
  for (const TaskSpan& span : spans) {
    const bool is_its_own =
        span.session == info.id || (info.is_subagent && span.session == info.parent);
    if (is_its_own && time >= span.from && time < span.until &&
        (best == nullptr || rank(span) > rank(*best)))
      best = &span;
  }
  return best != nullptr ? best->task : 0;
}

// Tasks can follow each other within a quarter hour, so this reads each call.
void add_by_call(Store& store, const Session& session, const SessionFilter& filter,
                 const std::vector<TaskSpan>& spans, Prices& prices, UsageTotals& totals) {
  for (const BlockHeader& block : blocks_of(store, session.id)) {
    for (const Entry& entry : load_entries(store, block.id)) {
      const Event& call = entry.event;
      const std::int64_t quarter_hour = call.time / quarter_hour_ms;
      if (call.kind != EventKind::model_call || entry.is_replay ||
          quarter_hour < filter.since / quarter_hour_ms ||
          (filter.until != 0 && quarter_hour > (filter.until - 1) / quarter_hour_ms))
        continue;
      totals.add({.time = call.time,
                  .rate = billed_parts(call).front().rate.label(),
                  .host = session.info.host,
                  .workspace = session.workspace_path,
                  .name = session.info.id,
                  .branch = session.info.branch,
                  .session = session.id,
                  .task = task_at(call.time, session.info, spans)},
                 prices.of(call));
    }
  }
}

}  // namespace

std::span<const std::string_view> usage_key_names() {
  static constexpr auto names = std::to_array<std::string_view>(
      {"block", "day", "week", "month", "model", "host", "workspace", "session", "branch", "task"});
  return names;
}

std::string_view name_of(UsageKey key) { return usage_key_names()[static_cast<std::size_t>(key)]; }

Usage total_usage(Store& store, const SessionFilter& filter, std::vector<UsageKey> keys,
                  const std::vector<TaskSpan>& spans) {
  const bool is_by_block = std::ranges::count(keys, UsageKey::block) > 0;
  UsageTotals totals(std::move(keys), is_by_block
                                          ? usage_block_starts(store, filter.host, filter.since)
                                          : std::vector<Time>());
  Prices prices(store.config().prices);
  std::set<std::string, std::less<>> claimers;
  for (const TaskSpan& span : spans) claimers.insert(span.session);
  std::set<SessionId> with_tasks;
  for (db::Rows rows =
           usage_rows(store, "quarter_hour, host, path, name, branch, s.id, parent", filter);
       rows.next();) {
    const UsageSource source{.time = rows.integer(7) * quarter_hour_ms,
                             .rate = rows.bytes(0),
                             .host = rows.bytes(8),
                             .workspace = rows.bytes(9),
                             .name = rows.bytes(10),
                             .branch = rows.bytes(11),
                             .session = rows.integer(12)};
    if (claimers.contains(source.name) || claimers.contains(rows.bytes(13))) {
      with_tasks.insert(source.session);
    } else {
      totals.add(source, spending_in(rows, prices));
    }
  }
  for (const SessionId id : with_tasks)
    add_by_call(store, load_session(store, id), filter, spans, prices, totals);
  Usage usage = totals.finish();
  usage.unpriced_models = prices.unpriced_models();
  return usage;
}

Spending spending_of(Store& store, SessionId session) {
  Prices prices(store.config().prices);
  Spending spending;
  for (db::Rows rows = store.db().query(
           fmt::format("SELECT {} FROM usage WHERE session = ?", spending_columns), session);
       rows.next();)
    spending += spending_in(rows, prices);
  return spending;
}

std::optional<CurrentBlock> current_block(Store& store, SessionFilter filter) {
  const Time present = now();
  const std::vector<Time> starts = usage_block_starts(store, filter.host, present);
  const auto next = std::ranges::upper_bound(starts, present);
  if (next == starts.begin() || *std::prev(next) + usage_block_ms <= present) return std::nullopt;
  CurrentBlock block{.start = *std::prev(next), .end = *std::prev(next) + usage_block_ms};
  filter.since = block.start;
  filter.until = block.end;
  Prices prices(store.config().prices);
  Time first_call = present;
  for (db::Rows rows = usage_rows(store, "quarter_hour", filter); rows.next();) {
    block.spending += spending_in(rows, prices);
    first_call = std::min(first_call, rows.integer(7) * quarter_hour_ms);
  }
  if (block.spending.tokens.total() == 0) return std::nullopt;
  // A rate from the first minutes alone would be wild.
  const auto hours = static_cast<double>(std::max(present - first_call, quarter_hour_ms)) / hour_ms;
  if (block.spending.cost_usd) block.usd_an_hour = *block.spending.cost_usd / hours;
  return block;
}

}  // namespace annals::history
