// `annals profile compare`
#include <fmt/core.h>

#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "ops/profile/report.hpp"
#include "ops/profile/runs.hpp"
#include "profile/comparison.hpp"

namespace annals::ops {
namespace {

struct CompareArguments {
  std::vector<std::string> run;
  std::vector<std::string> vs;
  std::string varying;
  bool markdown = false;
};

constexpr auto compare_parameters = parameters_of<CompareArguments>(
    positional<&CompareArguments::run>("run", "RUN", "the runs of group A: sessions' ids, or logs",
                                       Use::one_or_more),
    option<&CompareArguments::vs>("vs", "RUN...", "the runs of group B", Use::list),
    option<&CompareArguments::varying>(
        "varying", "SETTING",
        "the setting that you changed: model, agent, a --label of annals record, ..."),
    markdown_parameter<&CompareArguments::markdown>);

struct ComparisonAnswer {
  profile::Comparison comparison;
  bool wants_markdown = false;

  static constexpr bool stays_whole = true;
};

ComparisonAnswer run_compare(Context& context, const CompareArguments& arguments) {
  if (arguments.vs.empty())
    throw Error(ErrorCode::usage, "--vs is missing",
                "name both groups: annals profile compare RUN... --vs RUN...");
  return {.comparison = profile::compare(
              {profiles_of(context, arguments.run), profiles_of(context, arguments.vs)},
              arguments.varying),
          .wants_markdown = arguments.markdown};
}

Json difference_json(const profile::Difference& difference) {
  Json json{{"setting", difference.setting}, {"a", Json::array()}, {"b", Json::array()}};
  for (std::size_t side = 0; side < 2; ++side) {
    for (const std::string& value : difference.values.at(side))
      json[side == 0 ? "a" : "b"].push_back(or_null(stored(value, 200)));
  }
  return json;
}

Json to_json(const ComparisonAnswer& answer) {
  const profile::Comparison& found = answer.comparison;
  Json json{{"observational", !found.doubts.empty()},
            {"doubts", found.doubts},
            {"runs", {{"a", found.runs[0]}, {"b", found.runs[1]}}},
            {"completed", {{"a", found.completed[0]}, {"b", found.completed[1]}}},
            {"varying", found.varied ? difference_json(*found.varied) : Json()},
            {"differences", Json::array()},
            {"unknown_settings", found.unknown_settings},
            {"medians", Json::object()},
            {"failures", Json::array()},
            {"decided_by", name_of(found.judgement)}};
  for (const profile::Difference& difference : found.differences)
    json["differences"].push_back(difference_json(difference));
  const auto whole = [](const std::optional<double>& median) {
    return median ? Json(std::llround(*median)) : Json();
  };
  for (const auto& [name, medians] : found.measures)
    json["medians"][std::string(name)] = {{"a", whole(medians[0])}, {"b", whole(medians[1])}};
  for (const profile::FailureClass& failure : found.failures)
    json["failures"].push_back({{"class", failure.name},
                                {"a", failure.runs[0]},
                                {"b", failure.runs[1]},
                                {"points_at", name_of(failure.points_at())}});
  return json;
}

std::string values_text(std::vector<std::string> values) {
  for (std::string& value : values) value = value.empty() ? "(unknown)" : one_line(value, 40);
  return join(values, "; ");
}

std::vector<std::string> measure_row(const profile::Measure& measure) {
  // A measure's name ends in its unit, which the cells show instead.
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

TextOutput to_text(const ComparisonAnswer& answer, const Style& style) {
  const profile::Comparison& found = answer.comparison;
  Report report(style, answer.wants_markdown);
  report.heading(fmt::format("A: {} of {} completed. B: {} of {} completed.", found.completed[0],
                             found.runs[0], found.completed[1], found.runs[1]));
  report.line(found.doubts.empty()
                  ? "Controlled: as far as the logs show, no other setting differs."
                  : "Observational, so it does not show a cause: " + join(found.doubts, "; ") +
                        ".");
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
  if (found.failures.empty()) report.line("Neither group had a failure, so compare their times.");
  return report.output();
}

}  // namespace

extern constinit const Operation profile_compare_operation{
    .name = "profile compare",
    .summary = "Compare two groups of runs, to see whether changing a setting helped",
    .examples =
        "profile compare 89a489d2 b1f45c19 --vs b2507468 2ff80e91 --varying model --demo\n"
        "profile compare before/*.jsonl --vs after/*.jsonl",
    .frontends = Frontends::all,
    .handler = handler<run_compare, compare_parameters>,
};

}  // namespace annals::ops
