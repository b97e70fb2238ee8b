// A period's profile, for a person to read.
#include <fmt/core.h>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "ops/profile/period.hpp"
#include "ops/profile/report.hpp"
#include "ops/profile/work.hpp"
#include "ops/usage/cost.hpp"
#include "profile/profile.hpp"

namespace annals::ops {
namespace {

using HabitFacts = std::vector<std::string>;

void add_period_costs(const PeriodAnswer& answer, Report& report) {
  if (answer.period.by_model.empty()) return;
  Report::Rows models{{"COST", "TOKENS", "MODEL"}};
  for (const auto& [model, spending] : answer.period.by_model)
    models.push_back({cost_text(spending), rounded(spending.tokens.total()),
                      model.empty() ? "(unknown)" : model});
  report.heading("Cost by model");
  report.rows(models, "rrl");
  Report::Rows sessions{{"COST", "TOKENS", "SESSION", "TITLE"}};
  for (const auto& [id, spending] : answer.period.costliest) {
    const SessionView& view = answer.sessions.at(id);
    sessions.push_back({cost_text(spending), rounded(spending.tokens.total()), view.short_id,
                        one_line(view.session.title(), 80)});
  }
  report.heading("The costliest sessions");
  report.rows(sessions, "rrll");
}

void add_period_work(const profile::Work& work, bool is_estimate, Report& report) {
  Report::Rows rows{{"", "TIME", "SHARE", ""}};
  const auto add = [&](std::string_view name, std::int64_t ms) {
    if (ms == 0) return;
    rows.push_back({std::string(name), profile::duration_text(ms), percent(ms, work.total_ms()),
                    bar(ms, work.total_ms())});
  };
  add(is_estimate ? "provider, estimated" : "provider", work.provider_ms);
  for (std::size_t at = 0; at < work.by_activity.size(); ++at)
    add(activity_label(at), work.by_activity.at(at));
  report.heading("Time, without idle: " + profile::duration_text(work.total_ms()));
  report.rows(rows, "lrrl");
}

void add_period_slowest(const PeriodAnswer& answer, Report& report) {
  if (answer.period.slowest.empty()) return;
  Report::Rows rows{{"TIME", "EVENT", "CALL"}};
  for (const auto& [session, slow] : answer.period.slowest)
    rows.push_back({profile::duration_text(slow.ms),
                    answer.place_of({.session = session, .seq = slow.seq}), slow.call});
  report.heading("The slowest calls");
  report.rows(rows, "rll");
  report.line(permission_caveat);
}

std::string times_in_sessions(const profile::Habit& habit, std::string_view noun) {
  return fmt::format("{} in {}", counted(habit.times, noun),
                     counted(std::ssize(habit.sessions), "session"));
}

HabitFacts facts_of_error(const profile::Habit& error) {
  HabitFacts facts{times_in_sessions(error, "time")};
  if (error.ms > 0) facts.push_back(profile::duration_text(error.ms));
  return facts;
}

HabitFacts facts_of_read(const profile::Habit& file) {
  return {times_in_sessions(file, "read"), byte_size(file.bytes) + " in all"};
}

HabitFacts facts_of_large_result(const profile::Habit& result) {
  if (result.times == 1) return {byte_size(result.bytes)};
  return {times_in_sessions(result, "time"), "up to " + byte_size(result.largest_bytes)};
}

HabitFacts facts_of_command(const profile::Habit& command) {
  HabitFacts facts{fmt::format("passed {} of {}", command.passes, command.times)};
  if (const std::optional<std::int64_t> ms = usual_ms_of(command))
    facts.push_back(fmt::format("usually {}, {} in all", profile::duration_text(*ms),
                                profile::duration_text(command.ms)));
  return facts;
}

// Returns whether it showed an estimated cost.
bool add_habits(const PeriodAnswer& answer, const Style& style, Report& report) {
  struct Section {
    const char* heading;
    const std::vector<profile::Habit>* habits;
    HabitFacts (*facts_of)(const profile::Habit&);
  };
  const profile::Habits& all = answer.period.habits;
  bool has_estimate = false;
  for (const auto& [heading, habits, facts_of] :
       {Section{"Errors that keep coming back", &all.errors, facts_of_error},
        Section{"Files read again and again", &all.reads, facts_of_read},
        Section{"Oversized results", &all.large_results, facts_of_large_result},
        Section{"Commands that work", &all.commands, facts_of_command}}) {
    if (!habits->empty()) report.heading(heading);
    for (const profile::Habit& habit : *habits) {
      HabitFacts facts = facts_of(habit);
      if (habit.usd > 0) facts.insert(facts.begin(), "~" + cost_text({.cost_usd = habit.usd}));
      has_estimate = has_estimate || habit.usd > 0;
      facts.push_back(answer.place_of(habit.evidence));
      if (style.shows_workspaces) facts.push_back(habit.workspace);
      report.item(habit.subject);
      if (!habit.command.empty()) report.detail("from " + habit.command);
      report.detail(join(facts, " · "));
    }
  }
  return has_estimate;
}

}  // namespace

TextOutput to_text(const PeriodAnswer& answer, const Style& style) {
  const profile::PeriodProfile& period = answer.period;
  const std::string notes = coverage_notes(answer.coverage);
  if (period.sessions == 0) return {"", "No session was active in that period.\n" + notes};
  if (answer.wants_markdown) return {notes_for_agents(answer, style), notes};
  Report report(style, false);
  report.heading(counted(period.sessions, "session") +
                 (period.first == 0 ? ""
                                    : fmt::format(", from {} to {}", short_time(period.first),
                                                  short_time(period.last))));
  report.line(cost_sentence(period.spending));
  if (!answer.is_brief) add_period_costs(answer, report);
  if (period.work) add_period_work(*period.work, period.is_time_estimate, report);
  add_period_slowest(answer, report);
  if (add_habits(answer, style, report)) {
    report.line("");
    report.line(
        "~ marks an estimate: for an error, the turns that ran into it; for a file or a result, "
        "its share of the prompts that sent it again.");
  }
  return {report.output().result, notes};
}

}  // namespace annals::ops
