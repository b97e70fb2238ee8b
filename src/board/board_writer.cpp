#include "board/board_writer.hpp"

#include "board/beads/waits.hpp"

namespace annals::board {

std::string run_key(const std::optional<std::string>& run) { return run ? "=" + *run : "*"; }

BoardWriter::BoardWriter(Store& store, Scope scope, Time time)
    : store_(&store), scope_(std::move(scope)), time_(time), transaction_(store.db().write()) {
  const bool is_new =
      store.db().execute("INSERT INTO boards VALUES (?, 0, ?) ON CONFLICT DO NOTHING", scope_.own(),
                         scope_.workspace) > 0;
  if (is_new) store.remember_repository(scope_);
}

Task BoardWriter::add(Task task) {
  if (task.beads_id.empty()) task.beads_id = "an-" + random_hex(5);
  insert_row(*store_, task);
  if (task.parent != 0) review_waits();
  count_status(task, 1);
  update_readiness(task.id);
  return load_task(*store_, task.id);
}

Task BoardWriter::save(const Task& task) {
  const Task before = load_task(*store_, task.id);
  update_row(*store_, task);
  if (before.parent != task.parent || before.is_finished() != task.is_finished()) review_waits();
  count_status(before, -1);
  count_status(task, 1);
  update_readiness(task.id);
  // A new priority moves the task within the ready list, so a walk in progress could skip or repeat
  // it.
  if (before.is_ready && before.priority != task.priority)
    log_change(List::ready, task.board, 0, task.run, task.id);
  if (before.is_finished() != task.is_finished()) {
    log_change(List::tasks, task.board, 0, task.run, task.id);
    move_blockers(task);
    for (const TaskId successor : successors_of(*store_, task.id)) update_readiness(successor);
  }
  return load_task(*store_, task.id);
}

void BoardWriter::update_readiness(TaskId id) {
  if (is_postponing_) {
    postponed_.insert(id);
    return;
  }
  const Task task = load_task(*store_, id);
  const bool is_ready = (task.status == Status::open || task.status == Status::rejected) &&
                        task.owner.empty() && task.open_blockers == 0 &&
                        unfinished_predecessors_of(*store_, task.id).empty();
  if (is_ready == task.is_ready) return;
  store_->db().execute("UPDATE tasks SET is_ready = ? WHERE id = ?", is_ready, task.id);
  count(Counter::ready, task.board, 0, task.run, is_ready ? 1 : -1);
  log_change(List::ready, task.board, 0, task.run, task.id);
}

// The task has just finished, so its open blockers become late; or it was reopened, and they are
// open again. The redundant `standing != 0` lets SQLite use the partial indexes.
void BoardWriter::move_blockers(const Task& task) {
  const Standing from = task.is_finished() ? Standing::open : Standing::late;
  const Standing to = task.is_finished() ? Standing::late : Standing::open;
  for (db::Rows runs = store_->db().query("SELECT run, count(*), min(id) FROM facts WHERE task = ? "
                                          "AND standing = ? AND standing != 0 GROUP BY run",
                                          task.id, from);
       runs.next();) {
    count(Counter::late, task.board, task.id, runs.text(0),
          task.is_finished() ? runs.integer(1) : -runs.integer(1));
    log_change(List::late, task.board, task.id, runs.text(0), runs.integer(2));
  }
  store_->db().execute(
      "UPDATE facts SET standing = ? WHERE task = ? AND standing = ? AND standing != 0", to,
      task.id, from);
}

Fact BoardWriter::add(Fact fact, bool may_be_evidence) {
  const std::optional<Task> task = find_task(*store_, fact.task);
  const bool is_blocker = fact.kind == FactKind::blocker;
  if (task) fact.board = task->board;
  if (is_blocker) fact.standing = task && task->is_finished() ? Standing::late : Standing::open;
  insert_row(*store_, fact);
  count(Counter::facts, fact.board, fact.task, fact.run, 1);
  if (is_blocker) count(Counter::blockers, fact.board, fact.task, fact.run, 1);
  if (fact.standing == Standing::late) count(Counter::late, fact.board, fact.task, fact.run, 1);
  if (fact.resolves != 0) settle(load_fact(*store_, fact.resolves));
  if (!task) return fact;
  store_->db().execute(
      "UPDATE tasks SET facts = facts + 1, newest_fact = ?, open_blockers = open_blockers + ?, "
      "evidence = evidence + ? WHERE id = ?",
      fact.id, is_blocker, may_be_evidence && fact.is_evidence(), fact.task);
  if (fact.resolves != 0 || (is_blocker && task->is_ready)) update_readiness(fact.task);
  return fact;
}

// Marks a blocker as resolved. Resolving it again changes nothing.
void BoardWriter::settle(const Fact& blocker) {
  if (blocker.standing == Standing::settled) return;
  if (blocker.actor == status_actor || blocker.actor == wait_actor) review_waits();
  store_->db().execute("UPDATE facts SET standing = ? WHERE id = ?", Standing::settled, blocker.id);
  store_->db().execute("UPDATE tasks SET open_blockers = open_blockers - 1 WHERE id = ?",
                       blocker.task);
  count(Counter::blockers, blocker.board, blocker.task, blocker.run, -1);
  log_change(List::blockers, blocker.board, blocker.task, blocker.run, blocker.id);
  if (blocker.standing != Standing::late) return;
  count(Counter::late, blocker.board, blocker.task, blocker.run, -1);
  log_change(List::late, blocker.board, blocker.task, blocker.run, blocker.id);
}

Handoff BoardWriter::add(Handoff handoff) {
  insert_row(*store_, handoff);
  count(Counter::handoffs, handoff.board, handoff.task, handoff.run, 1);
  return handoff;
}

void BoardWriter::set_edge(TaskId task, TaskId predecessor, std::optional<Origin> origin) {
  store_->db().execute("DELETE FROM edges WHERE task = ? AND predecessor = ?", task, predecessor);
  if (origin)
    store_->db().execute("INSERT INTO edges VALUES (?, ?, ?)", task, predecessor, *origin);
  update_readiness(task);
  review_waits();
}

void BoardWriter::record(TaskId task, const Step& step) {
  store_->db().execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?)",
                       last_id_in(*store_, "steps") + 1, task, step.time, step.actor, step.action,
                       step.note);
}

void BoardWriter::note_activity(std::string_view actor, Time time) {
  update_or_insert(*store_, "UPDATE actors SET active = ?2 WHERE name = ?1",
                   "INSERT INTO actors VALUES (?, ?)", actor, time);
}

// Counts under the run and under "all runs", each for the board (task 0) and for the task.
void BoardWriter::count(Counter counter, BoardId board, TaskId task, const std::string& run,
                        std::int64_t change) {
  for (const std::string& runs : {run_key(run), run_key(std::nullopt)}) {
    counts_[{board, 0, runs, counter}] += change;
    if (task != 0) counts_[{board, task, runs, counter}] += change;
  }
}

void BoardWriter::count_status(const Task& task, std::int64_t change) {
  count(static_cast<Counter>(task.status), task.board, 0, task.run, change);
}

void BoardWriter::log_change(List list, BoardId board, TaskId task, const std::string& run,
                             std::int64_t member) {
  store_->db().execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)",
                       last_id_in(*store_, "changes") + 1, list, board, task, run, member);
}

bool BoardWriter::finish_review() {
  if (!must_review_waits_) return false;
  update_waits(*this, *store_, scope_, time_);
  must_review_waits_ = false;
  return true;
}

void BoardWriter::commit() {
  finish_review();
  is_postponing_ = false;
  for (const TaskId id : postponed_) update_readiness(id);
  for (const auto& [key, change] : counts_) {
    const auto& [board, task, run, counter] = key;
    if (change == 0) continue;
    update_or_insert(*store_,
                     "UPDATE counts SET value = value + ?5 WHERE board = ?1 AND task = ?2 AND run "
                     "= ?3 AND counter = ?4",
                     "INSERT INTO counts VALUES (?, ?, ?, ?, ?)", board, task, run, counter,
                     change);
  }
  transaction_.commit();
}

}  // namespace annals::board
