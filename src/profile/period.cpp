#include "profile/period.hpp"

#include <algorithm>

#include "profile/loading.hpp"

namespace annals::profile {
namespace {

constexpr std::size_t sessions_listed = 5;

// A session may begin before the period, or outlast it.
void cut_to_period(Run& run, const history::SessionFilter& filter) {
  std::vector<Event>& events = run.events;
  if (filter.until != 0) {
    const auto is_late = [&](const Event& event) { return event.time >= filter.until; };
    events.erase(std::ranges::find_if(events, is_late), events.end());
  }
  const auto first =
      std::ranges::find_if(events, [&](const Event& event) { return event.time >= filter.since; });
  const bool has_times =
      std::ranges::any_of(events, [](const Event& event) { return event.time != 0; });
  if (!has_times) return;
  run.events_before += std::count_if(events.begin(), first, [](const Event& event) {
    return event.kind != EventKind::model_call;
  });
  events.erase(events.begin(), first);
}

// The session that started it, through any number of subagents; or else itself.
history::SessionId owner_of(history::Store& store, history::Session session,
                            const history::Scope& scope) {
  std::set<history::SessionId> visited;  // Logs can name each other as parents.
  while (session.info.is_subagent && visited.insert(session.id).second) {
    std::optional<history::Session> parent =
        history::find_session_by_key(store, history::parent_key_of(session.info));
    if (!parent || !scope.holds(parent->workspace)) break;
    session = std::move(*parent);
  }
  return session.id;
}

void add_period_time(const TimeSplit& time, PeriodProfile& period) {
  if (!time.work) return;
  Work& sum = period.work ? *period.work : period.work.emplace();
  sum.provider_ms += time.work->provider_ms;
  for (std::size_t at = 0; at < sum.by_activity.size(); ++at)
    sum.by_activity.at(at) += time.work->by_activity.at(at);
  period.is_time_estimate = period.is_time_estimate || time.is_estimate;
}

void keep_slowest(history::SessionId session, const std::vector<Call>& calls,
                  std::vector<SessionCall>& slowest) {
  for (SlowCall& slow : slowest_calls(calls)) slowest.push_back({session, std::move(slow)});
  std::ranges::stable_sort(slowest, std::greater(),
                           [](const SessionCall& call) { return call.slow.ms; });
  slowest.resize(std::min(slowest.size(), slow_calls_listed));
}

void widen_period(const Run& run, PeriodProfile& period) {
  for (const Event& event : run.events) {
    if (event.time == 0) continue;
    period.first = period.first == 0 ? event.time : std::min(period.first, event.time);
    period.last = std::max(period.last, event.time);
  }
}

template <class Key>
std::vector<std::pair<Key, history::Spending>> costliest_first(
    const std::map<Key, history::Spending>& sums) {
  std::vector<std::pair<Key, history::Spending>> rows(sums.begin(), sums.end());
  std::erase_if(rows, [](const auto& row) {
    return row.second.tokens.total() == 0 && row.second.cost_usd.value_or(0) == 0;
  });
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) {
    return std::pair(row.second.cost_usd.value_or(0), row.second.tokens.total());
  });
  return rows;
}

}  // namespace

PeriodProfile profile_period(history::Store& store, const history::SessionFilter& filter) {
  PeriodProfile period;
  history::Prices prices(store.config().prices);
  HabitCounter counter;
  std::map<std::string, history::Spending> by_model;
  std::map<history::SessionId, history::Spending> by_owner;
  for (const history::SessionSize& selected : history::select_sessions(store, filter)) {
    const history::Session session = history::load_session(store, selected.id);
    Run run = own_events(store, session);
    cut_to_period(run, filter);
    if (run.events.empty()) continue;
    const history::SessionId owner = owner_of(store, session, filter.scope);
    by_owner[owner] += spending_of(run, prices);
    for (const Event& event : run.events) {
      if (event.kind == EventKind::model_call) by_model[event.model] += prices.of(event);
    }
    const std::vector<Turn> turns = turns_of(run);
    // A subagent's time is already in the call that started it.
    if (owner == session.id) {
      const std::vector<Call> calls = calls_of(run);
      add_period_time(split_time(run, turns, calls), period);
      keep_slowest(session.id, calls, period.slowest);
    }
    widen_period(run, period);
    counter.add(session, owner, run, CallCosts(run, turns, prices));
  }
  period.sessions = std::ssize(by_owner);
  period.by_model = costliest_first(by_model);
  for (const auto& [session, spending] : costliest_first(by_owner)) {
    period.spending += spending;
    if (period.costliest.size() < sessions_listed) period.costliest.push_back({session, spending});
  }
  period.habits = counter.habits();
  return period;
}

}  // namespace annals::profile
