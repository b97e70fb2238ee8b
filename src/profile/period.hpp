// A profile of all the sessions in a period.
#pragma once

#include "profile/habits.hpp"
#include "profile/time.hpp"

namespace annals::profile {

// With its subagents.
struct SessionCost {
  history::SessionId session = 0;
  history::Spending spending;
};

struct SessionCall {
  history::SessionId session = 0;
  SlowCall slow;
};

struct PeriodProfile {
  std::int64_t sessions = 0;  // Without subagents, as is the time.
  Time first = 0;             // Of the events that were counted.
  Time last = 0;
  history::Spending spending;
  std::vector<std::pair<std::string, history::Spending>> by_model;  // The costliest first.
  std::vector<SessionCost> costliest;
  std::optional<Work> work;
  bool is_time_estimate = false;
  std::vector<SessionCall> slowest;
  Habits habits;
};

// Counts only the events within the filter's times. It holds one session in memory at a time.
// Call it in a snapshot.
[[nodiscard]] PeriodProfile profile_period(history::Store& store,
                                           const history::SessionFilter& filter);

}  // namespace annals::profile
