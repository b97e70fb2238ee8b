// Every change to a board goes through here. It keeps readiness, the blockers' standing, the
// counters and the log of changes to lists in step, so that a page costs only what it returns.
// It enforces no rule.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "board/tables.hpp"

namespace annals::board {

// The numbers are stored. The first six count tasks, by Status.
enum class Counter : std::uint8_t { ready = 6, facts, blockers, late, handoffs };
inline constexpr std::size_t counter_count = 11;

enum class List : std::uint8_t { tasks, ready, late, blockers, facts, handoffs };

// How the counters name a run. Nothing stands for all runs, and "" for rows without one.
[[nodiscard]] std::string run_key(const std::optional<std::string>& run);

// One transaction, which rolls back unless committed.
class Ledger {
 public:
  Ledger(Store& store, const Scope& scope);

  // These return the record as it is stored.
  Task add(Task task);
  Task save(const Task& task);
  Fact add(Fact fact, bool may_be_evidence = true);
  Handoff add(Handoff handoff);

  // Without an origin, the edge is removed.
  void set_edge(TaskId task, TaskId predecessor, std::optional<Origin> origin);

  void record(TaskId task, const Step& step);
  void note_activity(std::string_view actor, Time time);
  void commit();

 private:
  void update_readiness(const Task& task);
  void move_blockers(const Task& task);
  void settle(const Fact& blocker);
  void count(Counter counter, BoardId board, TaskId task, const std::string& run,
             std::int64_t change);
  void count_status(const Task& task, std::int64_t change);
  // `member` joined or left the list; if several did, it is the lowest.
  void log_change(List list, BoardId board, TaskId task, const std::string& run,
                  std::int64_t member);

  Store* store_;
  db::Transaction transaction_;
  std::map<std::tuple<BoardId, TaskId, std::string, Counter>, std::int64_t> counts_;
};

}  // namespace annals::board
