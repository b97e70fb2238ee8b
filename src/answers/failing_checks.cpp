#include "answers/failing_checks.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "events/diagnostics.hpp"

namespace annals::answers {
namespace {

constexpr std::size_t errors_kept = 3;
constexpr std::size_t check_line_characters = 200;

std::vector<std::string> first_errors_in(std::string_view output) {
  std::vector<std::string> errors;
  for (const Diagnostic& diagnostic : diagnostics_in(output)) {
    std::string line = one_line(diagnostic.text, check_line_characters);
    if (std::ranges::find(errors, line) == errors.end()) errors.push_back(std::move(line));
    if (errors.size() == errors_kept) break;
  }
  return errors;
}

// In `fmt && lint && test`, the formatter is not what failed, and need not be run again.
void drop_formatters(std::vector<Check>& checks) {
  const auto formats = [](const Check& check) { return check.kind == Check::Kind::format; };
  if (!std::ranges::all_of(checks, formats)) std::erase_if(checks, formats);
}

}  // namespace

void FailingChecks::add(std::int64_t seq, const Event& event) {
  if (event.kind == EventKind::tool_result) add_result(seq, event);
  if (event.kind != EventKind::tool_call || event.command.empty()) return;
  if (std::vector<Check> checks = checks_in(event.command); !checks.empty())
    open_[event.call_id] = {.failure = {.command = event.command}, .checks = std::move(checks)};
}

void FailingChecks::add_result(std::int64_t seq, const Event& result) {
  if (!result.failed && !result.files_edited.empty()) {
    for (Run& run : failed_) ++run.failure.edits_since;
  }
  auto open = open_.extract(result.call_id);
  if (!open) return;
  Run& run = open.mapped();
  const Verdict verdict = verdict_of(run.failure.command, result);
  if (verdict == Verdict::unknown && result.failed) return;  // It was refused or interrupted.

  for (Run& earlier : failed_) {
    const auto is_repeated = [&](const Check& old) {
      return std::ranges::any_of(run.checks, [&](const Check& own) { return covers(own, old); });
    };
    const bool overlaps = std::ranges::any_of(earlier.checks, is_repeated);
    if (verdict == Verdict::failed) {
      // Of `build && lint`, the part that fails again is taken to be the one that failed.
      if (overlaps) earlier.checks.clear();
      continue;
    }
    if (overlaps || covers(earlier.checks, run.checks)) earlier.failure.later_run = seq;
    if (verdict == Verdict::passed) std::erase_if(earlier.checks, is_repeated);
  }
  std::erase_if(failed_, [](const Run& earlier) { return earlier.checks.empty(); });
  if (verdict != Verdict::failed) return;

  drop_formatters(run.checks);
  run.failure.command = one_line(run.failure.command, check_line_characters);
  run.failure.seq = seq;
  run.failure.errors = first_errors_in(result.text);
  failed_.push_back(std::move(run));
}

std::vector<FailingCheck> FailingChecks::list() const {
  std::vector<FailingCheck> failures;
  failures.reserve(failed_.size());
  for (const Run& run : failed_) failures.push_back(run.failure);
  std::ranges::reverse(failures);
  return failures;
}

}  // namespace annals::answers
