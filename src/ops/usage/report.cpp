#include "ops/usage/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/csv.hpp"
#include "base/local_time.hpp"
#include "base/text.hpp"
#include "ops/output/layout.hpp"
#include "ops/usage/cost.hpp"

namespace annals::ops {
namespace {

using history::UsageKey;

// From the widest table to the narrowest.
enum class Detail : std::uint8_t { whole_counts, rounded_counts, only_totals };

std::string usage_csv(const history::Usage& usage) {
  const auto decimal = [](const std::optional<double>& number) {
    return number ? fmt::format("{:.6f}", *number) : "";
  };
  std::string text;
  for (const history::UsageKey key : usage.keys) text += fmt::format("{},", name_of(key));
  text +=
      "input,output,cache_read,cache_write,total_tokens,cache_hit_rate,cost_usd,unpriced_tokens\n";
  for (const auto& [labels, spending, session] : usage.rows) {
    for (const std::string& label : labels) text += csv_text(safe(label)) + ",";
    const Tokens& tokens = spending.tokens;
    text += fmt::format("{},{},{},{},{},{},{},{}\n", tokens.input, tokens.output, tokens.cache_read,
                        tokens.cache_write, tokens.total(), decimal(spending.cache_hit_rate()),
                        decimal(spending.cost_usd), spending.unpriced_tokens);
  }
  return text;
}

std::string label_cell(UsageKey key, const std::string& label,
                       const UsageReport::Subject& subject) {
  if (label.empty()) return key == UsageKey::task ? "(none)" : "(unknown)";
  if (key == UsageKey::block) return short_time(parse_time(label).value_or(0));
  return key == UsageKey::session ? subject.short_id : label;
}

class UsageTable {
 public:
  UsageTable(const UsageReport& report, Detail detail)
      : has_titles_(!report.subjects.empty()),
        shows_kinds_(!has_titles_ && detail != Detail::only_totals),
        is_narrow_(detail != Detail::whole_counts),
        shows_cost_(report.usage.total.cost_usd.has_value()) {
    std::vector<std::string>& heading = rows_.emplace_back();
    for (const UsageKey key : report.usage.keys) {
      std::string& name = heading.emplace_back(name_of(key));
      for (char& letter : name) letter = static_cast<char>(letter - 'a' + 'A');
    }
    if (shows_kinds_)
      heading.insert(heading.end(), {"INPUT", "OUTPUT", "CACHE READ", "CACHE WRITE"});
    heading.insert(heading.end(), {"TOTAL", "CACHED"});
    if (shows_cost_) heading.emplace_back("COST");
    alignment_ = std::string(report.usage.keys.size(), 'l') +
                 std::string(heading.size() - report.usage.keys.size(), 'r') + "l";
    if (has_titles_) heading.emplace_back("TITLE");
  }

  void add(std::vector<std::string> cells, const history::Spending& spending,
           const std::string& title) {
    const Tokens& tokens = spending.tokens;
    const auto add_count = [&](std::int64_t count) {
      cells.push_back(is_narrow_ ? rounded(count) : with_commas(count));
    };
    if (shows_kinds_)
      std::ranges::for_each(
          std::array{tokens.input, tokens.output, tokens.cache_read, tokens.cache_write},
          add_count);
    add_count(tokens.total());
    const std::optional<double> rate = spending.cache_hit_rate();
    cells.push_back(rate ? fmt::format("{:.0f}%", *rate * 100) : "-");
    if (shows_cost_) cells.push_back(cost_text(spending));
    if (has_titles_) cells.push_back(title);
    rows_.push_back(std::move(cells));
  }

  [[nodiscard]] std::string text(const Style& style) const {
    return table(rows_, alignment_, style);
  }

 private:
  bool has_titles_;
  bool shows_kinds_;  // Of tokens.
  bool is_narrow_;
  bool shows_cost_;
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

std::string table_in(Detail detail, const UsageReport& report, const Style& style) {
  const history::Usage& usage = report.usage;
  UsageTable rows(report, detail);
  for (std::size_t row = 0; row < usage.rows.size(); ++row) {
    const UsageReport::Subject subject =
        report.subjects.empty() ? UsageReport::Subject() : report.subjects[row];
    std::vector<std::string> labels;
    labels.reserve(usage.keys.size());
    for (std::size_t at = 0; at < usage.keys.size(); ++at)
      labels.push_back(label_cell(usage.keys[at], usage.rows[row].labels[at], subject));
    rows.add(std::move(labels), usage.rows[row].spending,
             subject.status.empty() ? subject.title
                                    : fmt::format("[{}] {}", subject.status, subject.title));
  }
  std::vector<std::string> total(usage.keys.size());
  total.front() = "Total";
  if (usage.rows.size() > 1 || report.rows_left_out > 0) rows.add(total, usage.total, "");
  return rows.text(style);
}

std::string usage_table(const UsageReport& report, const Style& style) {
  for (const Detail detail : {Detail::whole_counts, Detail::rounded_counts}) {
    std::string text = table_in(detail, report, style);
    const auto fits = [&](std::string_view line) { return display_width(line) <= style.columns; };
    if (style.columns == 0 || std::ranges::all_of(split(text, '\n'), fits)) return text;
  }
  return table_in(Detail::only_totals, report, style);
}

std::string block_line(const history::CurrentBlock& block) {
  std::string ends = fmt::format("\nThe current block ends at {}, in {}.\n", short_time(block.end),
                                 time_left_in(block));
  if (!block.usd_an_hour || !block.spending.cost_usd) return ends;
  const double hours_left = static_cast<double>(block.end - now()) / hour_ms;
  return ends + fmt::format("It has cost {}. At ${:.2f} an hour, it will reach ${:.2f}.\n",
                            cost_text(block.spending), *block.usd_an_hour,
                            *block.spending.cost_usd + *block.usd_an_hour * hours_left);
}

std::string price_notes(const history::Usage& usage) {
  std::string notes;
  if (usage.total.has_list_price)
    notes +=
        fmt::format("Costs are at the list prices of {}; a subscription is billed otherwise.\n",
                    history::date_of_price_list());
  std::vector<std::string> models(usage.unpriced_models.begin(), usage.unpriced_models.end());
  std::ranges::replace(models, std::string(), std::string("(unknown)"));
  if (!models.empty())
    notes +=
        fmt::format("No price is known for {} of {}; set one under [prices] in config.toml.\n",
                    counted(usage.total.unpriced_tokens, "token"), safe_line(join(models, ", ")));
  return notes;
}

}  // namespace

Json to_json(const UsageReport& report) {
  const history::Usage& usage = report.usage;
  std::vector<std::string> keys;
  keys.reserve(usage.keys.size());
  for (const UsageKey key : usage.keys) keys.emplace_back(name_of(key));
  Json rows = Json::array();
  for (std::size_t row = 0; row < usage.rows.size(); ++row) {
    Json& json = rows.emplace_back();
    for (std::size_t at = 0; at < keys.size(); ++at) {
      const std::string& label = usage.rows[row].labels[at];
      json[keys[at]] =
          usage.keys[at] == UsageKey::task ? or_null(parse_integer(label)) : or_null(label);
    }
    if (!report.subjects.empty()) json["title"] = stored(report.subjects[row].title);
    if (!report.subjects.empty() && !report.subjects[row].status.empty())
      json["status"] = report.subjects[row].status;
    json.update(spending_json(usage.rows[row].spending));
  }
  return with_coverage({{"by", keys},
                        {"rows", rows},
                        {"rows_left_out", report.rows_left_out},
                        {"totals", spending_json(usage.total)},
                        {"current_block", block_json(report.block)},
                        {"list_prices_of",
                         usage.total.has_list_price ? Json(history::date_of_price_list()) : Json()},
                        {"unpriced_models", usage.unpriced_models},
                        {"hook_tokens", report.hook_tokens.in_all},
                        {"recall_tokens", report.hook_tokens.of_recall}},
                       report.coverage);
}

TextOutput to_text(const UsageReport& report, const Style& style) {
  TextOutput output{.notes = coverage_notes(report.coverage)};
  if (report.wants_csv) {
    output.result = usage_csv(report.usage);
  } else if (report.usage.rows.empty()) {
    output.notes.insert(0, "No tokens are recorded here.\n");
  } else {
    output.result = usage_table(report, style) + (report.block ? block_line(*report.block) : "");
  }
  if (report.rows_left_out > 0)
    output.notes += fmt::format("The total includes {} that --limit leaves out.\n",
                                counted(report.rows_left_out, "row"));
  output.notes += price_notes(report.usage);
  if (report.hook_tokens.in_all > 0)
    output.notes += fmt::format(
        "Annals' hooks added about {} to these sessions, {} of them for recall.\n",
        counted(report.hook_tokens.in_all, "token"), with_commas(report.hook_tokens.of_recall));
  return output;
}

}  // namespace annals::ops
