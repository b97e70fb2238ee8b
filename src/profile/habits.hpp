// What agents do again and again: the errors they meet, the files they read, the checks they run.
#pragma once

#include <map>
#include <set>

#include "history/store/sessions.hpp"
#include "profile/check_commands.hpp"
#include "profile/cost.hpp"

namespace annals::profile {

struct Evidence {
  history::SessionId session = 0;
  std::int64_t seq = 0;
  Time time = 0;
};

struct Habit {
  std::string subject;  // An error's line, a path, a call or a command.
  std::string workspace;
  std::int64_t times = 0;
  std::set<history::SessionId> sessions;  // A subagent counts as the session that started it.
  Evidence evidence;  // The latest; of large results the largest, of a command its latest pass.

  double usd = 0;       // An estimate; see CallCosts.
  std::int64_t ms = 0;  // In the tool.
  std::int64_t bytes = 0;
  std::int64_t largest_bytes = 0;
  bool is_file = false;

  std::string command;  // Of an error: the one that the evidence cites.

  // Of a command.
  Check check;
  std::int64_t passes = 0;
  std::vector<double> passing_ms;  // Of the passes in which it was the line's only check.
};

// Each has only the few that matter most, in that order.
struct Habits {
  std::vector<Habit> errors;
  std::vector<Habit> reads;
  std::vector<Habit> large_results;
  std::vector<Habit> commands;
};

inline constexpr std::int64_t large_result_bytes = 20'000;

// Keeps sums, and nothing that points into a run.
class HabitCounter {
 public:
  // `owner` is the session that started this one, or else itself.
  void add(const history::Session& session, history::SessionId owner, const Run& run,
           const CallCosts& costs);
  [[nodiscard]] Habits habits() const;

 private:
  using Tally = std::map<std::pair<std::string, std::string>, Habit>;  // By workspace and identity.

  struct Sighting {
    const history::Session* session = nullptr;
    history::SessionId owner = 0;
    Call call;
    double making_usd = 0;
    double resending_usd = 0;

    [[nodiscard]] Evidence evidence() const;
    Habit& count_in(Tally& tally, const std::string& identity) const;
  };

  void add_error(const Sighting& seen);
  void add_result(const Sighting& seen);
  void add_commands(const Sighting& seen, const std::vector<CheckCommand>& checks);

  Tally errors_;
  Tally reads_;
  Tally large_results_;
  Tally commands_;
};

}  // namespace annals::profile
