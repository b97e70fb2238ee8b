#include "harness/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals::bench {
namespace {

// Three significant digits, or all before the point.
std::string number(double value) {
  return value >= 100 ? with_commas(std::llround(value)) : fmt::format("{:.3g}", value);
}

std::string listing(const Properties& properties) {
  std::vector<std::string> items;
  for (const auto& [name, value] : properties) items.push_back(fmt::format("{}: {}", name, value));
  return join(items, "; ");
}

std::string series_row(const Series& series) {
  const double steps = series.samples.front().steps;
  const double memory = series.peak_memory_bytes();
  return fmt::format("| {} | {}{} | {} | {} | {} | {} | {} | {:.0f}%{} |\n", series.request,
                     series.engine, series.is_whole_process ? "" : " (in-process)",
                     number(series.median_ms()), number(series.p95_ms()),
                     number(series.median_cpu_ms()), memory > 0 ? number(memory / 1e6) : "",
                     steps > 0 ? number(steps) : "", 100 * series.variation(),
                     series.variation() > noisy_variation ? ", noisy" : "");
}

std::string figure_row(const Figure& figure) {
  const std::string target = figure.at_most
                                 ? fmt::format("at most {}: {}", number(*figure.at_most),
                                               figure.value <= *figure.at_most ? "met" : "MISSED")
                                 : "";
  return fmt::format("| {} | {} | {} |\n", figure.name, number(figure.value), target);
}

void require_same(std::string_view what, const std::string& before, const std::string& after) {
  if (before == after) return;
  throw Error(ErrorCode::refused,
              fmt::format("the reports differ in their {}:\n  {}\n  {}", what, before, after));
}

}  // namespace

std::string summary_of(const Report& report) {
  std::string text = fmt::format("# {}, {} scale: {}\n\n", report.lane, report.scale,
                                 report.failures.empty() ? "passed" : "FAILED");
  for (const std::string& failure : report.failures)
    text += fmt::format("- Failure: {}\n", failure);
  text += fmt::format("- Machine: {}\n- Build: {}\n- Peers: {}\n- Fixtures: {}\n",
                      listing(report.machine), listing(report.build), listing(report.versions),
                      listing(report.fixtures));
  for (const std::string& condition : report.conditions) text += fmt::format("- {}\n", condition);

  text +=
      "\n| Request | Engine | Median ms | p95 ms | CPU ms | Peak MB | VM steps | Variation "
      "|\n|---|---|--:|--:|--:|--:|--:|--:|\n";
  for (const Series& series : report.series) text += series_row(series);
  text += "\n| Figure | Value | Target |\n|---|--:|---|\n";
  for (const Figure& figure : report.figures) text += figure_row(figure);
  return text;
}

std::string comparison_of(const Report& before, const Report& after) {
  if (!before.failures.empty() || !after.failures.empty()) {
    throw Error(ErrorCode::refused, "a run that failed cannot be compared");
  }
  require_same("lanes", before.lane, after.lane);
  require_same("fixtures", listing(before.fixtures), listing(after.fixtures));
  require_same("sample counts", std::to_string(before.samples), std::to_string(after.samples));
  require_same("machines", listing(before.machine), listing(after.machine));

  std::string text =
      "| Request | Engine | A ms | B ms | B / A | Spread |\n|---|---|--:|--:|--:|---|\n";
  for (const Series& old : before.series) {
    const Series* now = after.find(old.request, old.engine);
    if (now == nullptr) {
      text += fmt::format("| {} | {} | {} | not run | | |\n", old.request, old.engine,
                          number(old.median_ms()));
      continue;
    }
    const auto [old_best, old_worst] = std::ranges::minmax(old.samples, {}, &Sample::wall_ms);
    const auto [best, worst] = std::ranges::minmax(now->samples, {}, &Sample::wall_ms);
    text += fmt::format("| {} | {} | {} | {} | {:.2f} | {:.2f} to {:.2f}{} |\n", old.request,
                        old.engine, number(old.median_ms()), number(now->median_ms()),
                        now->median_ms() / old.median_ms(), best.wall_ms / old_worst.wall_ms,
                        worst.wall_ms / old_best.wall_ms,
                        old.digest == now->digest ? "" : ", other answer");
  }
  return text;
}

}  // namespace annals::bench
