#include "ops/profile/period.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "ops/profile/work.hpp"
#include "ops/usage/cost.hpp"

namespace annals::ops {
namespace {

Json habit_json(const PeriodAnswer& answer, const profile::Habit& habit, const char* subject_key) {
  return {{subject_key, stored(habit.subject)},
          {"workspace", stored(habit.workspace)},
          {"times", habit.times},
          {"sessions", habit.sessions.size()},
          {"evidence",
           {{"session", answer.sessions.at(habit.evidence.session).session.info.id},
            {"seq", habit.evidence.seq},
            {"time", time_json(habit.evidence.time)}}}};
}

Json estimate_json(const profile::Habit& habit) {
  return cost_json(habit.usd > 0 ? std::optional(habit.usd) : std::nullopt);
}

Json errors_json(const PeriodAnswer& answer) {
  Json list = Json::array();
  for (const profile::Habit& error : answer.period.habits.errors) {
    list.push_back(habit_json(answer, error, "error"));
    list.back().update({{"command", stored(error.command)},
                        {"estimated_cost_usd", estimate_json(error)},
                        {"tools_ms", error.ms}});
  }
  return list;
}

Json sized_habits_json(const PeriodAnswer& answer, const std::vector<profile::Habit>& habits,
                       const char* subject_key) {
  Json list = Json::array();
  for (const profile::Habit& habit : habits) {
    list.push_back(habit_json(answer, habit, subject_key));
    list.back().update({{"estimated_cost_usd", estimate_json(habit)},
                        {"bytes", habit.bytes},
                        {"largest_bytes", habit.largest_bytes}});
  }
  return list;
}

Json period_slowest_json(const PeriodAnswer& answer) {
  Json list = Json::array();
  for (const auto& [id, slow] : answer.period.slowest) {
    list.push_back({{"session", answer.sessions.at(id).session.info.id}});
    list.back().update(slow_call_json(slow));
  }
  return list;
}

Json working_commands_json(const PeriodAnswer& answer) {
  Json list = Json::array();
  for (const profile::Habit& command : answer.period.habits.commands) {
    list.push_back(habit_json(answer, command, "command"));
    list.back().update({{"kind", check_kind_text(command.check.kind)},
                        {"passes", command.passes},
                        {"median_ms", or_null(usual_ms_of(command))},
                        {"tools_ms", command.ms}});
  }
  return list;
}

}  // namespace

std::string PeriodAnswer::place_of(const profile::Evidence& evidence) const {
  return fmt::format("{} #{}", sessions.at(evidence.session).short_id, evidence.seq);
}

PeriodAnswer profile_of_period(Context& context, const SessionFilterArguments& arguments) {
  context.importer.catch_up();
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  PeriodAnswer answer{.period = profile::profile_period(store, session_filter(context, arguments))};
  const auto look_up = [&](history::SessionId id) {
    if (!answer.sessions.contains(id))
      answer.sessions.emplace(id, view_of(context, history::load_session(store, id)));
  };
  for (const profile::SessionCost& cost : answer.period.costliest) look_up(cost.session);
  for (const profile::SessionCall& call : answer.period.slowest) look_up(call.session);
  const profile::Habits& all = answer.period.habits;
  for (const auto* habits : {&all.errors, &all.reads, &all.large_results, &all.commands}) {
    for (const profile::Habit& habit : *habits) look_up(habit.evidence.session);
  }
  answer.coverage = coverage_of(context, answer.period.sessions == 0);
  return answer;
}

std::string_view check_kind_text(Check::Kind kind) {
  // In the order of Check::Kind.
  constexpr std::array names{"test", "build", "lint", "type check", "format", "all checks"};
  return names.at(static_cast<std::size_t>(kind));
}

std::optional<std::int64_t> usual_ms_of(const profile::Habit& command) {
  if (command.passing_ms.empty()) return std::nullopt;
  return std::llround(profile::median_of(command.passing_ms));
}

Json to_json(const PeriodAnswer& answer) {
  const profile::PeriodProfile& period = answer.period;
  Json models = Json::array();
  for (const auto& [model, spending] : period.by_model) {
    models.push_back({{"model", or_null(stored(model))}});
    models.back().update(spending_json(spending));
  }
  Json costliest = Json::array();
  for (const auto& [id, spending] : period.costliest) {
    const history::Session& session = answer.sessions.at(id).session;
    costliest.push_back({{"session", session.info.id}, {"title", stored(session.title())}});
    costliest.back().update(spending_json(spending));
  }
  Json time = work_json(period.work);
  time["estimated"] = period.is_time_estimate;
  return with_coverage(
      {{"sessions", period.sessions},
       {"first", time_json(period.first)},
       {"last", time_json(period.last)},
       {"cost", run_cost_json(period.spending)},
       {"by_model", models},
       {"costliest_sessions", costliest},
       {"time", time},
       {"slowest_calls", period_slowest_json(answer)},
       {"errors", errors_json(answer)},
       {"reread_files", sized_habits_json(answer, period.habits.reads, "path")},
       {"large_results", sized_habits_json(answer, period.habits.large_results, "source")},
       {"commands", working_commands_json(answer)}},
      answer.coverage);
}

}  // namespace annals::ops
