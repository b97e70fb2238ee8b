#include "history/store/usage.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "history/store/entry_writer.hpp"

namespace annals::history {
namespace {

// The model's own, else the longest pattern that fits.
const Price* price_of(const std::string& model, const std::vector<Price>& prices) {
  const Price* best = nullptr;
  for (const Price& price : prices) {
    if (price.model == model) return &price;
    if (fnmatch(price.model.c_str(), model.c_str(), 0) != 0) continue;
    if (best == nullptr || price.model.size() > best->model.size()) best = &price;
  }
  return best;
}

Spending at_price(const Tokens& tokens, const Price* price) {
  Spending spending{.tokens = tokens, .unpriced_tokens = tokens.total()};
  if (price == nullptr) return spending;
  for (const auto& [count, rate] : {std::pair(tokens.input, price->input),
                                    {tokens.output, price->output},
                                    {tokens.cache_read, price->cache_read},
                                    {tokens.cache_write, price->cache_write}}) {
    if (!rate) continue;
    // Prices are per million tokens.
    spending.cost_usd = spending.cost_usd.value_or(0) + static_cast<double>(count) * *rate / 1e6;
    spending.unpriced_tokens -= count;
  }
  return spending;
}

// `row` is from the query in total_usage(), whose columns 1 to 4 are in UsageKey's order.
std::string label_of(UsageKey key, const db::Rows& row) {
  if (key > UsageKey::month) return row.text(static_cast<int>(key) - 1);
  const Time time = row.integer(0) * quarter_hour_ms;
  // YYYY-MM-DD, or YYYY-MM.
  return time == 0 ? "" : format_time(time).substr(0, key == UsageKey::day ? 10 : 7);
}

}  // namespace

std::span<const std::string_view> usage_key_names() {
  static constexpr auto names =
      std::to_array<std::string_view>({"day", "month", "model", "host", "workspace", "session"});
  return names;
}

std::string_view name_of(UsageKey key) { return usage_key_names()[static_cast<std::size_t>(key)]; }

Spending& Spending::operator+=(const Spending& other) {
  tokens += other.tokens;
  if (other.cost_usd) cost_usd = cost_usd.value_or(0) + *other.cost_usd;
  unpriced_tokens += other.unpriced_tokens;
  return *this;
}

std::optional<double> Spending::cache_hit_rate() const {
  const std::int64_t input = tokens.total() - tokens.output;
  if (input == 0) return std::nullopt;
  return static_cast<double>(tokens.cache_read) / static_cast<double>(input);
}

Usage total_usage(Store& store, const SessionFilter& filter, std::vector<UsageKey> keys) {
  const Time until = filter.until != 0 ? filter.until : std::numeric_limits<Time>::max();
  db::Rows rows = store.db().query(
      fmt::format("SELECT quarter_hour, model, host, path, name, input, output, cache_read, "
                  "cache_write, has_cost, cost_nano_usd FROM sessions s "
                  "LEFT JOIN workspaces w ON w.id = workspace CROSS JOIN usage "
                  "WHERE session = s.id AND {} AND ?1 IN ('', host) AND ?2 IN (0, s.id) AND "
                  "quarter_hour BETWEEN ?3 AND ?4",
                  filter.scope.condition()),
      filter.host, filter.only, filter.since / quarter_hour_ms, (until - 1) / quarter_hour_ms);
  Usage usage{.keys = std::move(keys)};
  std::map<std::vector<std::string>, Spending> groups;
  std::vector<std::string> labels;
  while (rows.next()) {
    const Tokens tokens{rows.integer(5), rows.integer(6), rows.integer(7), rows.integer(8)};
    const bool log_states_cost = rows.integer(9) != 0;
    const Spending spending = log_states_cost
                                  ? Spending{tokens, static_cast<double>(rows.integer(10)) / 1e9}
                                  : at_price(tokens, price_of(rows.text(1), store.config().prices));
    labels.clear();
    for (const UsageKey key : usage.keys) labels.push_back(label_of(key, rows));
    groups[labels] += spending;
    usage.total += spending;
  }
  for (const auto& [group, spending] : groups) usage.rows.push_back({group, spending});
  if (usage.keys.front() > UsageKey::month) {
    std::ranges::stable_sort(usage.rows, std::greater(),
                             [](const UsageRow& row) { return row.spending.tokens.total(); });
  }
  return usage;
}

}  // namespace annals::history
