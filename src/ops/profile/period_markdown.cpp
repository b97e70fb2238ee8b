// A period's profile, as lines to paste into AGENTS.md.
#include <fmt/core.h>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "ops/profile/period.hpp"
#include "ops/usage/cost.hpp"
#include "profile/profile.hpp"

namespace annals::ops {
namespace {

// Nothing is markup in a code span, and only a run of as many backticks ends it.
std::string as_code_span(std::string_view stored_text) {
  const std::string text = safe_line(stored_text);
  std::string fence = "`";
  while (contains(text, fence)) fence += '`';
  const char* padding = fence.size() > 1 ? " " : "";
  return fmt::format("{0}{1}{2}{1}{0}", fence, padding, text);
}

std::string advice_on_command(const profile::Habit& command) {
  const std::optional<std::int64_t> ms = usual_ms_of(command);
  return fmt::format("{} ({}{}) passed {} of {}", as_code_span(command.subject),
                     check_kind_text(command.check.kind),
                     ms ? ", about " + profile::duration_text(*ms) : "", command.passes,
                     counted(command.times, "run"));
}

std::string advice_on_error(const profile::Habit& error) {
  return fmt::format("{} came up in {}, last from {}", as_code_span(error.subject),
                     counted(std::ssize(error.sessions), "session"), as_code_span(error.command));
}

std::string advice_on_read(const profile::Habit& file) {
  return fmt::format("{} was read {} in {}", as_code_span(file.subject),
                     counted(file.times, "time"), counted(std::ssize(file.sessions), "session"));
}

std::string advice_on_large_result(const profile::Habit& result) {
  return fmt::format("{} gave up to {}", as_code_span(result.subject),
                     byte_size(result.largest_bytes));
}

// What happened in one session, or outside the project, is no advice for the next.
bool is_worth_noting(const profile::Habit& habit) {
  return habit.sessions.size() > 1 &&
         !(habit.is_file && starts_with_one_of(habit.subject, {"/", "~", ".."}));
}

}  // namespace

std::string notes_for_agents(const PeriodAnswer& answer, const Style& style) {
  std::string text;
  const auto add = [&](std::string_view heading, const std::vector<profile::Habit>& habits,
                       std::string (*advice_on)(const profile::Habit&)) {
    std::string lines;
    for (const profile::Habit& habit : habits) {
      if (!is_worth_noting(habit)) continue;
      lines += fmt::format(
          "- {}{}{}; see {}.\n", advice_on(habit),
          style.shows_workspaces ? " in " + as_code_span(habit.workspace) : "",
          habit.usd > 0 ? ", at an estimated " + cost_text({.cost_usd = habit.usd}) : "",
          as_code_span(answer.place_of(habit.evidence)));
    }
    if (!lines.empty()) text += fmt::format("\n{}\n\n{}", heading, lines);
  };
  const profile::PeriodProfile& period = answer.period;
  add("Check your work with these commands:", period.habits.commands, advice_on_command);
  add("These errors keep coming back. `annals fix ERROR` looks up an earlier fix:",
      period.habits.errors, advice_on_error);
  add("These files are needed often. Search them, and read only the part that you need:",
      period.habits.reads, advice_on_read);
  add("These fill the context. Ask for a part, or filter the output:", period.habits.large_results,
      advice_on_large_result);
  return fmt::format("## Notes from {}{}\n{}", counted(period.sessions, "agent session"),
                     period.last == 0 ? "" : ", up to " + local_day(period.last),
                     text.empty() ? "\nNothing came up in more than one session.\n" : text);
}

}  // namespace annals::ops
