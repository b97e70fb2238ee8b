// A plan of tests, with its reasons.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/text.hpp"
#include "render/render.hpp"

namespace annals::render {
namespace {

constexpr std::size_t notes_shown = 8;

std::string reason_line(const impact::Reason& reason, const Style& style) {
  const std::size_t skipped = !reason.chain.empty() && reason.chain.front() == reason.test ? 1 : 0;
  const std::string chain = join(
      {reason.chain.begin() + static_cast<std::ptrdiff_t>(skipped), reason.chain.end()}, " → ");
  std::string text = reason.message;
  if (reason.cause == impact::Cause::changed) text = "changed";
  if (reason.cause == impact::Cause::imports) text = "→ " + chain;
  if (reason.cause != impact::Cause::imports && reason.chain.size() > 1)
    text += fmt::format(" (through {})", chain);
  return "  " + style.dim(safe_line(text)) + "\n";
}

std::string plan_text(const impact::Plan& plan, const Style& style) {
  std::string text = plan.mode == impact::Mode::full ? style.bold("All tests") + "\n" : "";
  const auto add_reasons = [&](const std::string& test) {
    const auto reasons = std::ranges::equal_range(plan.reasons, test, {}, &impact::Reason::test);
    for (const impact::Reason& reason : reasons | std::views::take(notes_shown))
      text += reason_line(reason, style);
    if (reasons.size() > notes_shown)
      text += fmt::format("  and {} more; --json lists them\n", reasons.size() - notes_shown);
  };
  add_reasons("");
  for (const std::string& test : plan.tests) {
    text += style.name(safe_line(test)) + "\n";
    if (plan.mode != impact::Mode::full) add_reasons(test);
  }
  return text;
}

std::string first_few(std::string_view label, const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines | std::views::take(notes_shown))
    text += fmt::format("{}: {}\n", label, line);
  return lines.size() > notes_shown
             ? text + fmt::format("and {} more; --json lists them\n", lines.size() - notes_shown)
             : text;
}

std::string notes_on(const api::AffectedAnswer& answer) {
  const impact::Plan& plan = answer.plan;
  std::vector<std::string> warnings;
  warnings.reserve(plan.warnings.size());
  for (const auto& [file, line, reason] : plan.warnings)
    warnings.push_back(
        fmt::format("{}{}: {}", file, line != 0 ? fmt::format(":{}", line) : "", reason));
  std::string notes =
      first_few("warning", warnings) + first_few("no test reaches", plan.untested) +
      first_few("no known test can judge", plan.unjudged) +
      fmt::format("{} of {}, for {}.\n", with_commas(std::ssize(plan.tests)),
                  counted(std::ssize(plan.tests) + std::ssize(plan.others), "test file"),
                  counted(std::ssize(plan.changed), "changed file"));
  if (plan.tests.empty() && plan.others.empty())
    notes += "No tests were found. Annals knows JavaScript, TypeScript and Python.\n";
  else if (plan.mode == impact::Mode::full && (answer.run || answer.path_end))
    notes += fmt::format("All are selected: {}.\n", plan.reasons.front().message);
  if (plan.changed.empty() && plan.mode == impact::Mode::none)
    notes += "--base BRANCH takes in what was committed.\n";
  if (const auto& stats = answer.stats)
    notes += fmt::format("Scans {}, hits {}, writes {}, corrupt {}, evictions {}.\n", stats->scans,
                         stats->hits, stats->writes, stats->corrupt, stats->evictions);
  return notes;
}

}  // namespace

Page page_of(const api::AffectedAnswer& answer, const Style& style) {
  Page page{.notes = notes_on(answer)};
  if (answer.run) {
    for (const std::string& test : answer.run->missed)
      page.result += style.bad("The plan missed a failure: ") + safe_line(test) + "\n";
    if (answer.is_shadow && answer.run->missed.empty())
      page.result = "The plan missed no failure.\n";
  } else if (answer.path_end) {
    for (const std::string& test : answer.plan.tests) {
      const std::string path =
          std::filesystem::path("/" + test).lexically_relative("/" + answer.caller_folder);
      page.result += (path.starts_with('-') ? "./" : "") +
                     (*answer.path_end == '\0' ? path : safe(path)) + *answer.path_end;
    }
  } else {
    page.result = plan_text(answer.plan, style);
  }
  return page;
}

}  // namespace annals::render
