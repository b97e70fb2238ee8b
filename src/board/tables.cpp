#include "board/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals::board {
namespace {

// Each passes a record's fields to `visit` in its table's order, without the id and derived fields.
auto with_task_columns(auto& task, auto& labels, auto visit) {
  return visit(task.board, task.status, task.priority, task.parent, task.created, task.updated,
               task.evidence, task.receipt, task.run, task.creator, task.lead, task.owner,
               task.verify_by, task.worktree, task.beads_id, labels, task.title, task.verify,
               task.note);
}

void with_columns(Fact& fact, auto visit) {
  visit(fact.board, fact.task, fact.kind, fact.confidence, fact.standing, fact.resolves, fact.time,
        fact.line, fact.run, fact.actor, fact.path, fact.text);
}

void with_columns(Handoff& handoff, auto visit) {
  visit(handoff.board, handoff.task, handoff.time, handoff.run, handoff.from, handoff.to,
        handoff.note);
}

void with_columns(Receipt& receipt, auto visit) {
  visit(receipt.task, receipt.time, receipt.duration_ms, receipt.exit_status, receipt.timed_out,
        receipt.actor, receipt.command, receipt.worktree, receipt.tree_hash, receipt.changed,
        receipt.output, receipt.tests);
}

Task task_from(const db::Rows& row) {
  Task task;
  std::string labels;
  with_task_columns(task, labels, [&](auto&... columns) {
    row.read(task.id, task.is_ready, task.facts, task.open_blockers, task.newest_fact, columns...);
  });
  for (const std::string_view label : split(labels, '\n')) {
    if (!label.empty()) task.labels.emplace_back(label);
  }
  return task;
}

template <class Record>
Record record_from(const db::Rows& row) {
  Record record;
  with_columns(record, [&](auto&... columns) { row.read(record.id, columns...); });
  return record;
}

template <class Record>
std::optional<Record> find_record(Store& store, std::string_view sql, std::int64_t id) {
  db::Rows row = store.db().query(sql, id);
  return row.next() ? std::optional(record_from<Record>(row)) : std::nullopt;
}

template <class Record>
Record present(std::optional<Record> record) {
  if (!record) throw Error(ErrorCode::damaged, "a row of the board is missing", db::salvage_hint);
  return std::move(*record);
}

// No row is ever deleted, so no id is given twice. Writers take turns, also on a server, so ids
// commit in their order, which page walks rely on.
template <class... Values>
std::int64_t insert_values(Store& store, std::string_view table, const Values&... values) {
  std::string marks;
  for (std::size_t left = sizeof...(values); left > 0; --left) marks += ", ?";
  const std::int64_t id = last_id_in(store, table) + 1;
  store.db().execute(fmt::format("INSERT INTO {} VALUES (?{})", table, marks), id, values...);
  return id;
}

void insert_record(Store& store, std::string_view table, auto& record) {
  with_columns(
      record, [&](const auto&... columns) { record.id = insert_values(store, table, columns...); });
}

}  // namespace

std::optional<Task> find_task(Store& store, TaskId id) {
  db::Rows row = store.db().query("SELECT * FROM tasks WHERE id = ?", id);
  return row.next() ? std::optional(task_from(row)) : std::nullopt;
}

std::optional<Fact> find_fact(Store& store, FactId id) {
  return find_record<Fact>(store, "SELECT * FROM facts WHERE id = ?", id);
}

Task load_task(Store& store, TaskId id) { return present(find_task(store, id)); }
Fact load_fact(Store& store, FactId id) { return present(find_fact(store, id)); }

Handoff load_handoff(Store& store, std::int64_t id) {
  return present(find_record<Handoff>(store, "SELECT * FROM handoffs WHERE id = ?", id));
}

Receipt load_receipt(Store& store, std::int64_t id) {
  return present(find_record<Receipt>(store, "SELECT * FROM receipts WHERE id = ?", id));
}

std::vector<Task> tasks_in(Store& store, const Scope& scope, bool with_finished) {
  std::vector<Task> tasks;
  for (const BoardId board : scope.boards) {
    db::Rows rows = store.db().query(fmt::format("SELECT * FROM tasks WHERE board = ? {}",
                                                 with_finished ? "" : "AND status < 4"),
                                     board);
    while (rows.next()) tasks.push_back(task_from(rows));
  }
  if (!std::ranges::is_sorted(tasks, {}, &Task::id)) std::ranges::sort(tasks, {}, &Task::id);
  return tasks;
}

std::vector<Task> tasks_owned_by(Store& store, const Scope& scope, std::string_view actor) {
  std::vector<Task> tasks;
  db::Rows rows = store.db().query(
      "SELECT * FROM tasks WHERE owner = ? AND status < 4 ORDER BY status != 1, updated DESC, id "
      "DESC",
      actor);
  while (rows.next()) {
    if (Task task = task_from(rows); scope.holds(task.board)) tasks.push_back(std::move(task));
  }
  return tasks;
}

std::vector<Fact> facts_of(Store& store, TaskId task) {
  std::vector<Fact> facts;
  db::Rows rows = store.db().query("SELECT * FROM facts WHERE task = ? ORDER BY id", task);
  while (rows.next()) facts.push_back(record_from<Fact>(rows));
  return facts;
}

std::vector<TaskId> predecessors_of(Store& store, TaskId task) {
  return store.db().integers(
      "SELECT predecessor FROM edges WHERE task = ? AND origin != ? ORDER BY predecessor", task,
      Origin::dropped);
}

std::vector<TaskId> unfinished_predecessors_of(Store& store, TaskId task) {
  return store.db().integers(
      "SELECT predecessor FROM edges JOIN tasks ON id = predecessor "
      "WHERE task = ? AND origin != ? AND status < 4 ORDER BY predecessor",
      task, Origin::dropped);
}

std::vector<TaskId> successors_of(Store& store, TaskId task) {
  return store.db().integers(
      "SELECT task FROM edges WHERE predecessor = ? AND origin != ? ORDER BY task", task,
      Origin::dropped);
}

std::vector<Step> last_steps_of(Store& store, TaskId task, std::int64_t count) {
  std::vector<Step> steps;
  db::Rows rows = store.db().query(
      "SELECT time, actor, action, note FROM steps WHERE task = ? ORDER BY id DESC LIMIT ?", task,
      count);
  while (rows.next()) {
    Step& step = steps.emplace_back();
    rows.read(step.time, step.actor, step.action, step.note);
  }
  std::ranges::reverse(steps);
  return steps;
}

Time last_rejection_of(Store& store, TaskId task) {
  return store.db().integer("SELECT max(time) FROM steps WHERE task = ? AND action = 'rejected'",
                            task);
}

// A breadth-first search. It starts from `to`, because a task that gains a predecessor is usually
// new and has no successors.
std::vector<TaskId> chain_of_predecessors(Store& store, TaskId from, TaskId to) {
  std::map<TaskId, TaskId> reached_from{{to, 0}};
  std::vector<TaskId> reached{to};
  for (std::size_t at = 0; at < reached.size() && !reached_from.contains(from); ++at) {
    for (const TaskId next : successors_of(store, reached[at])) {
      if (reached_from.emplace(next, reached[at]).second) reached.push_back(next);
    }
  }
  std::vector<TaskId> chain;
  for (TaskId link = from; reached_from.contains(link); link = reached_from[link])
    chain.push_back(link);
  return chain;
}

std::int64_t last_id_in(Store& store, std::string_view table) {
  return store.db().integer(fmt::format("SELECT id FROM {} ORDER BY id DESC LIMIT 1", table));
}

void insert_row(Store& store, Task& task) {
  const std::string labels = join(task.labels, "\n");
  task.id = with_task_columns(task, labels, [&](const auto&... columns) {
    // A new task's is_ready, facts, open_blockers and newest_fact come first.
    return insert_values(store, "tasks", false, 0, 0, 0, columns...);
  });
}

void insert_row(Store& store, Fact& fact) { insert_record(store, "facts", fact); }
void insert_row(Store& store, Handoff& handoff) { insert_record(store, "handoffs", handoff); }
void insert_row(Store& store, Receipt& receipt) { insert_record(store, "receipts", receipt); }

void update_row(Store& store, const Task& task) {
  const std::string labels = join(task.labels, "\n");
  with_task_columns(task, labels, [&](const auto&... columns) {
    store.db().execute(
        "UPDATE tasks SET (board, status, priority, parent, created, updated, evidence, receipt, "
        "run, creator, lead, "
        "owner, verify_by, worktree, beads_id, labels, title, verify, note) = "
        "(?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?) WHERE id = ?",
        columns..., task.id);
  });
}

}  // namespace annals::board
