// Token totals, as a table or as CSV.
#include <fmt/format.h>

#include <algorithm>

#include "base/csv.hpp"
#include "base/text.hpp"
#include "render/render.hpp"

namespace annals::render {
namespace {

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

}  // namespace

Page page_of(const api::UsageReport& report, const Style& style) {
  const history::Usage& usage = report.usage;
  Page page{.notes = coverage_notes(report.coverage)};
  if (report.wants_csv) {
    page.result = usage_csv(usage);
  } else if (usage.rows.empty()) {
    page.notes.insert(0, "No tokens are recorded here.\n");
  } else {
    page.result = usage_table(usage, style);
    if (usage.total.cost_usd && usage.total.unpriced_tokens > 0) {
      page.notes += fmt::format(
          "The cost leaves out {} with no price; [prices] in config.toml gives them one.\n",
          counted(usage.total.unpriced_tokens, "token"));
    }
  }
  if (report.hook_tokens > 0)
    page.notes += fmt::format("Annals' hooks added about {} to these sessions.\n",
                              counted(report.hook_tokens, "token"));
  return page;
}

}  // namespace annals::render
