// Prefixes, comparisons and gates.
#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "render/render.hpp"
#include "render/report.hpp"

namespace annals::render {
namespace {

constexpr std::size_t pairs_shown = 40;

std::string in_words(std::string_view name) {
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string verdict_text(const profile::CacheUse& use) {
  if (!use.cached_tokens) return "cache unknown";
  return fmt::format(
      "cache {} ({}{} of {} tokens{})", name_of(use.verdict),
      use.is_estimate ? "an estimated " : "", with_commas(*use.cached_tokens),
      with_commas(use.prompt_tokens),
      use.prefill_ms ? fmt::format(", prefill {} ms", with_commas(*use.prefill_ms)) : "");
}

void add_pair(const profile::RequestPair& pair, Report& report) {
  report.item(
      fmt::format("Request {} after {}: {}", pair.later, pair.earlier, verdict_text(pair.cache)));
  if (!pair.divergence) return;
  const profile::Divergence& found = *pair.divergence;
  const std::string common = fmt::format("{} of {} are common", with_commas(found.common_bytes),
                                         counted(found.prompt_bytes, "byte"));
  if (found.cause == profile::Cause::appended) {
    report.line(common + "; the prompt only grew.");
    return;
  }
  report.line(fmt::format("{}. Likely cause: {}, in line {} of the {} part. It strands {}.", common,
                          in_words(name_of(found.cause)), found.line, found.part,
                          counted(found.stranded_bytes, "stable byte")));
  report.line("was: " + found.before);
  report.line("now: " + found.after);
}

std::string values_text(std::vector<std::string> values) {
  for (std::string& value : values) value = value.empty() ? "(unknown)" : one_line(value, 40);
  return join(values, "; ");
}

std::vector<std::string> measure_row(const profile::Measure& measure) {
  const bool is_time = measure.name.ends_with("_ms");
  std::vector<std::string> row{
      in_words(measure.name.substr(0, measure.name.size() - (is_time ? 3 : 0)))};
  for (const std::optional<double>& median : measure.medians) {
    const std::int64_t value = std::llround(median.value_or(0));
    const std::string known = is_time ? profile::duration_text(value) : with_commas(value);
    row.push_back(median ? known : "unknown");
  }
  const auto& [a, b] = measure.medians;
  row.push_back(a && b && *a > 0 ? fmt::format("{:+.0f}%", (*b / *a - 1) * 100) : "");
  return row;
}

}  // namespace

Page page_of(const api::PrefixAnswer& answer, const Style& style) {
  Report report(style, answer.wants_markdown);
  std::size_t pairs = 0;
  bool has_prompts = false;
  for (const profile::Family& family : answer.families) {
    if (pairs < pairs_shown)
      report.heading(fmt::format(
          "{}{}: {}, from {}", family.scope, family.model.empty() ? "" : ", " + family.model,
          counted(std::ssize(family.requests), "request"), family.requests.front()));
    for (const profile::RequestPair& pair : family.pairs) {
      has_prompts = has_prompts || pair.divergence;
      if (++pairs <= pairs_shown) add_pair(pair, report);
    }
  }
  Page page = report.page();
  if (pairs > pairs_shown)
    page.notes += fmt::format("{} of {} pairs; --json lists them all.\n", pairs_shown, pairs);
  if (pairs == 0) page.notes += "No request follows on from another.\n";
  if (pairs > 0 && !has_prompts)
    page.notes +=
        "This log does not hold the prompts as they were sent. annals record keeps them.\n";
  return page;
}

Page page_of(const api::ComparisonAnswer& answer, const Style& style) {
  const profile::Comparison& found = answer.comparison;
  Report report(style, answer.wants_markdown);
  report.heading(fmt::format("A: {} of {} completed. B: {} of {} completed.", found.completed[0],
                             found.runs[0], found.completed[1], found.runs[1]));
  report.line(found.doubts.empty() ? "Controlled: nothing else that the logs tell differs."
                                   : "Observational: " + join(found.doubts, "; ") + ".");
  Report::Rows measures{{"MEDIAN", "A", "B", "CHANGE"}};
  for (const profile::Measure& measure : found.measures) measures.push_back(measure_row(measure));
  report.rows(measures, "lrrr");
  report.heading("Settings");
  Report::Rows settings{{"", "A", "B"}};
  if (found.varied)
    settings.push_back({found.varied->setting + " (varied)", values_text(found.varied->values[0]),
                        values_text(found.varied->values[1])});
  for (const auto& [setting, values] : found.differences)
    settings.push_back({setting, values_text(values[0]), values_text(values[1])});
  report.rows(settings, "lll");
  if (!found.unknown_settings.empty())
    report.line("Unknown on both sides: " + join(found.unknown_settings, ", ") + ".");
  report.heading("Failures");
  for (const profile::FailureClass& failure : found.failures)
    report.item(fmt::format("{}: {} in A, {} in B. This points at the {}.", failure.name,
                            failure.runs[0].size(), failure.runs[1].size(),
                            in_words(name_of(failure.points_at()))));
  if (found.failures.empty()) report.line("None on either side, so timing decides.");
  return report.page();
}

Page page_of(const profile::Gate& gate, const Style& style) {
  Report report(style, false);
  report.heading(fmt::format("{}: {} of {} completed, and {} must.",
                             gate.has_passed() ? "Passed" : "Failed", gate.completed,
                             counted(gate.expected, "run"), gate.needed));
  for (const auto& [name, runs] : gate.failures)
    report.item(fmt::format("{}: {}", name, join(runs, ", ")));
  if (!gate.unended.empty()) report.item("without an ending: " + join(gate.unended, ", "));
  if (gate.missing > 0) report.item("missing: " + counted(gate.missing, "run"));
  return report.page();
}

}  // namespace annals::render
