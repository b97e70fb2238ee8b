// Every change to a board goes through here. It keeps readiness, blockers' standing, the counters
// and the log of list changes in step, so that reading a page never scans or counts the whole
// board. It enforces no rule; Board does.
#pragma once

#include <map>
#include <optional>
#include <set>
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
class BoardWriter {
 public:
  // Takes the write lock, and creates the scope's board if it is new.
  BoardWriter(Store& store, Scope scope, Time time = now());

  // For many changes at once: each task's readiness is worked out once, at the commit. Until then
  // the records that are returned may be wrong about it.
  void postpone_readiness() { is_postponing_ = true; }
  // Has the commit bring the waits of imported issues up to date, as a change to a task's status,
  // parent or edges does by itself.
  void review_waits() { must_review_waits_ = true; }

  // These return the record as it is stored.
  Task add(Task task);
  Task save(const Task& task);
  Fact add(Fact fact, bool may_be_evidence = true);
  Handoff add(Handoff handoff);

  // Without an origin, the edge is removed.
  void set_edge(TaskId task, TaskId predecessor, std::optional<Origin> origin);

  void record(TaskId task, const Step& step);
  void note_activity(std::string_view actor, Time time);
  // Updates the waits of imported issues now, if that is due. Returns whether it was.
  bool finish_review();
  void commit();

 private:
  void update_readiness(TaskId id);
  void move_blockers(const Task& task);
  void settle(const Fact& blocker);
  void count(Counter counter, BoardId board, TaskId task, const std::string& run,
             std::int64_t change);
  void count_status(const Task& task, std::int64_t change);
  // `member` joined or left the list; if several did, it is the lowest.
  void log_change(List list, BoardId board, TaskId task, const std::string& run,
                  std::int64_t member);

  Store* store_;
  Scope scope_;
  Time time_;
  db::Transaction transaction_;
  bool is_postponing_ = false;
  bool must_review_waits_ = false;
  std::set<TaskId> postponed_;
  // Changes to the counters, summed here so that each row is written once, at the commit.
  std::map<std::tuple<BoardId, TaskId, std::string, Counter>, std::int64_t> counts_;
};

}  // namespace annals::board
