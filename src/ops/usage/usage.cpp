// `annals usage`: token totals, as a table or as CSV.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "agent/hook_records.hpp"
#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "history/store/usage.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/sessions/filter.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {
namespace {

struct UsageArguments : SessionFilterArguments {
  std::vector<std::string> by;
  bool csv = false;
};

constexpr auto usage_parameters = parameters_of<UsageArguments>(
    option<&UsageArguments::by>(
        "by", "KEY", "day (default), month, model, host, workspace, session; or several"),
    flag<&UsageArguments::csv>("csv", "print CSV for a spreadsheet"), host_parameter,
    since_parameter, until_parameter);

struct UsageReport {
  history::Usage usage;
  bool wants_csv = false;
  agent::AddedTokens hook_tokens;  // An estimate of what Annals itself added.
  Coverage coverage;

  static constexpr bool stays_whole = true;
};

// "--by a,b" and "--by a --by b" are the same.
std::vector<history::UsageKey> usage_keys(const UsageArguments& arguments) {
  const std::span<const std::string_view> names = history::usage_key_names();
  const std::string list = !arguments.by.empty() ? to_lower(join(arguments.by, ",")) : "day";
  std::vector<history::UsageKey> keys;
  for (const std::string_view name : split(list, ',')) {
    const auto found = std::ranges::find(names, trim(name));
    if (found == names.end()) {
      throw Error(ErrorCode::usage, fmt::format("usage cannot be totalled by \"{}\"", name),
                  fmt::format("--by takes {}", fmt::join(names, ", ")));
    }
    const auto key = static_cast<history::UsageKey>(found - names.begin());
    if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
  }
  return keys;
}

UsageReport run_usage(Context& context, const UsageArguments& arguments) {
  if (arguments.csv && context.caller.options().json) throw conflicting_flags("csv", "json");
  const std::vector<history::UsageKey> keys = usage_keys(arguments);
  context.importer.catch_up();
  const db::Transaction snapshot = context.stores.history().db().snapshot();
  UsageReport report{.usage = history::total_usage(context.stores.history(),
                                                   session_filter(context, arguments), keys),
                     .wants_csv = arguments.csv};
  report.hook_tokens = agent::added_tokens(
      context.caller.store_folder(),
      {.workspace = context.caller.options().all_workspaces ? "" : context.caller.root(),
       .host = to_lower(arguments.host),
       .since = arguments.since.start,
       .until = arguments.until.end});
  // A total that silently left out other projects would mislead.
  report.coverage = coverage_of(context, !context.caller.options().all_workspaces);
  return report;
}

Json spending_json(const history::Spending& spending) {
  const auto rounded = [](const std::optional<double>& number, double steps) {
    return number ? Json(std::round(*number * steps) / steps) : Json();
  };
  return {{"tokens", tokens_json(spending.tokens)},
          {"total_tokens", spending.tokens.total()},
          {"cache_hit_rate", rounded(spending.cache_hit_rate(), 1e6)},
          {"cost_usd", rounded(spending.cost_usd, 1e9)},
          {"unpriced_tokens", spending.unpriced_tokens}};
}

Json to_json(const UsageReport& report) {
  std::vector<std::string> keys;
  keys.reserve(report.usage.keys.size());
  for (const history::UsageKey key : report.usage.keys) keys.emplace_back(name_of(key));
  Json rows = Json::array();
  for (const history::UsageRow& row : report.usage.rows) {
    Json& json = rows.emplace_back();
    for (std::size_t at = 0; at < keys.size(); ++at) json[keys[at]] = or_null(row.labels[at]);
    json.update(spending_json(row.spending));
  }
  return with_coverage({{"by", keys},
                        {"rows", rows},
                        {"totals", spending_json(report.usage.total)},
                        {"hook_tokens", report.hook_tokens.in_all},
                        {"recall_tokens", report.hook_tokens.of_recall}},
                       report.coverage);
}

std::string usage_csv(const history::Usage& usage) {
  const auto decimal = [](const std::optional<double>& number) {
    return number ? fmt::format("{:.6f}", *number) : "";
  };
  std::string text;
  for (const history::UsageKey key : usage.keys) text += fmt::format("{},", name_of(key));
  text +=
      "input,output,cache_read,cache_write,total_tokens,cache_hit_rate,cost_usd,unpriced_tokens\n";
  for (const auto& [labels, spending] : usage.rows) {
    for (const std::string& label : labels) text += csv_text(safe(label)) + ",";
    const Tokens& tokens = spending.tokens;
    text += fmt::format("{},{},{},{},{},{},{},{}\n", tokens.input, tokens.output, tokens.cache_read,
                        tokens.cache_write, tokens.total(), decimal(spending.cache_hit_rate()),
                        decimal(spending.cost_usd), spending.unpriced_tokens);
  }
  return text;
}

// ">" marks a sum that leaves out tokens without a price.
std::string cost_cell(const history::Spending& spending) {
  if (!spending.cost_usd) return "-";
  const double cost = *spending.cost_usd;
  return fmt::format("{}${:.{}f}", spending.unpriced_tokens > 0 ? ">" : "", cost,
                     cost > 0 && cost < 0.1 ? 4 : 2);
}

std::vector<std::string> usage_cells(std::vector<std::string> cells,
                                     const history::Spending& spending, bool shows_cost) {
  const Tokens& tokens = spending.tokens;
  for (const std::int64_t count :
       {tokens.input, tokens.output, tokens.cache_read, tokens.cache_write, tokens.total()}) {
    cells.push_back(with_commas(count));
  }
  const std::optional<double> rate = spending.cache_hit_rate();
  cells.push_back(rate ? fmt::format("{:.0f}%", *rate * 100) : "-");
  if (shows_cost) cells.push_back(cost_cell(spending));
  return cells;
}

std::string usage_table(const history::Usage& usage, const Style& style) {
  const bool shows_cost = usage.total.cost_usd.has_value();
  std::vector<std::string> heading;
  for (const history::UsageKey key : usage.keys) {
    std::string& name = heading.emplace_back(name_of(key));
    for (char& letter : name) letter = static_cast<char>(letter - 'a' + 'A');
    if (key <= history::UsageKey::month) name += " (UTC)";
  }
  heading.insert(heading.end(),
                 {"INPUT", "OUTPUT", "CACHE READ", "CACHE WRITE", "TOTAL", "CACHED"});
  if (shows_cost) heading.emplace_back("COST");
  std::vector<std::vector<std::string>> rows{heading};
  for (history::UsageRow row : usage.rows) {
    std::ranges::replace(row.labels, std::string(), std::string("(unknown)"));
    rows.push_back(usage_cells(std::move(row.labels), row.spending, shows_cost));
  }
  std::vector<std::string> total(usage.keys.size());
  total.front() = "Total";
  if (usage.rows.size() > 1) rows.push_back(usage_cells(total, usage.total, shows_cost));
  return table(rows,
               std::string(total.size(), 'l') + std::string(heading.size() - total.size(), 'r'),
               style);
}

TextOutput to_text(const UsageReport& report, const Style& style) {
  const history::Usage& usage = report.usage;
  TextOutput output{.notes = coverage_notes(report.coverage)};
  if (report.wants_csv) {
    output.result = usage_csv(usage);
  } else if (usage.rows.empty()) {
    output.notes.insert(0, "No tokens are recorded here.\n");
  } else {
    output.result = usage_table(usage, style);
    if (usage.total.cost_usd && usage.total.unpriced_tokens > 0) {
      output.notes += fmt::format(
          "The cost leaves out {} with no price; [prices] in config.toml gives them one.\n",
          counted(usage.total.unpriced_tokens, "token"));
    }
  }
  if (report.hook_tokens.in_all > 0)
    output.notes += fmt::format(
        "Annals' hooks added about {} to these sessions, {} of them for recall.\n",
        counted(report.hook_tokens.in_all, "token"), with_commas(report.hook_tokens.of_recall));
  return output;
}

}  // namespace

extern constinit const Operation usage_operation{
    .name = "usage",
    .summary = "Total tokens and cost by day, model, host, workspace or session",
    .examples = "usage --all-workspaces\nusage --by model --since 30d\nusage --by month,host --csv",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_usage, usage_parameters>,
};

}  // namespace annals::ops
