// Claiming, releasing and reassigning tasks, and taking over from an owner or lead who has gone.
#include <fmt/format.h>

#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "board/authority.hpp"
#include "board/board.hpp"
#include "board/links.hpp"
#include "board/pages.hpp"

namespace annals::board {

std::string Board::baseline() const {
  return surroundings_.baseline ? text("the list of changed files", surroundings_.baseline()) : "";
}

Task Board::give_to(BoardWriter& writer, Task task, const Actor& actor,
                    const std::string& baseline) {
  if (task.status == Status::claimed && task.owner == actor.name) {
    writer.commit();  // Nothing changes, but the actor's activity is recorded.
    return task;
  }
  if (task.status != Status::claimed) require_predecessors_finished(task, "claimed");
  keep_first_baseline(*store_, task.id, baseline);
  const std::string former = std::exchange(task.owner, actor.name);
  task.status = Status::claimed;
  if (former.empty() || former == actor.name) return conclude(writer, task, actor, "claimed");
  return conclude(writer, task, actor, "took over", "from " + former);
}

Task Board::claim(TaskId id, const Actor& actor) {
  const std::string before = baseline();  // Reads the worktree, so it comes before the lock.
  BoardWriter writer = begin(actor);
  const Task wanted = task(id);
  require_status(wanted, {Status::open, Status::claimed, Status::rejected}, "claimed");
  if (!wanted.owner.empty() && wanted.owner != actor.name) {
    throw Error(ErrorCode::conflict,
                fmt::format("task {} cannot be claimed: {} owns it", id, wanted.owner),
                fmt::format("annals task claim --next takes another; if its owner has gone, annals "
                            "task claim {} --take-over",
                            id));
  }
  return give_to(writer, wanted, actor, before);
}

Task Board::claim_next(const std::optional<std::string>& run, const Actor& actor) {
  const std::string before = baseline();
  BoardWriter writer = begin(actor);
  const std::vector<Place> first =
      members_after(*store_, scope_, {.list = List::ready, .run = run}, {}, 1);
  if (first.empty()) {
    throw Error(ErrorCode::not_found, "no task is ready",
                "annals board shows what the pending tasks wait for");
  }
  return give_to(writer, task(first.front().id), actor, before);
}

// Throws `conflict` unless `holder` has been inactive. `in_logs` was read before the transaction,
// for `asked_about`, who held the task then. If the holder has changed since, it counts as active.
void Board::require_gone(const std::string& holder, const std::string& asked_about, Time in_logs,
                         const Task& task) {
  if (holder == asked_about && !is_recent(last_on_board(holder)) && !is_recent(in_logs)) return;
  throw Error(ErrorCode::conflict,
              fmt::format("task {} cannot be taken over: {} was active in the last {}", task.id,
                          holder, counted(surroundings_.stale_after_ms / minute_ms, "minute")),
              "ask them, or a person at a terminal");
}

Task Board::take_over_claim(TaskId id, const Actor& actor) {
  const std::string before = baseline();
  const std::string owner = task(id).owner;
  const Time in_logs = last_in_logs(owner);
  BoardWriter writer = begin(actor);
  const Task wanted = task(id);
  require_status(wanted, {Status::open, Status::claimed, Status::rejected}, "claimed");
  if (!wanted.owner.empty() && wanted.owner != actor.name)
    require_gone(wanted.owner, owner, std::max(in_logs, wanted.updated), wanted);
  return give_to(writer, wanted, actor, before);
}

Task Board::take_over_lead(TaskId id, const Actor& actor) {
  const std::string lead = task(id).lead;
  const Time in_logs = last_in_logs(lead);
  BoardWriter writer = begin(actor);
  Task wanted = task(id);
  if (wanted.lead == actor.name) return wanted;
  if (!actor.leads_all) require_gone(wanted.lead, lead, in_logs, wanted);
  const std::string former = std::exchange(wanted.lead, actor.name);
  return conclude(writer, wanted, actor, "took the lead", "from " + former);
}

namespace {

// An open task has an owner only if it came with one in an import.
void require_held(const Task& task, const Actor& actor, std::string_view action) {
  require_owner_or_lead(task, actor, action);
  if (task.status != Status::open || task.owner.empty())
    require_status(task, {Status::claimed, Status::rejected}, action);
}

}  // namespace

Task Board::release(TaskId id, const Actor& actor) {
  BoardWriter writer = begin(actor);
  Task held = task(id);
  require_held(held, actor, "released");
  held.owner.clear();
  if (held.status == Status::claimed) held.status = Status::open;
  return conclude(writer, held, actor, "released");
}

Task Board::reassign(TaskId id, const std::string& to, const std::string& note,
                     const Actor& actor) {
  require_plain_name("an actor", to);
  BoardWriter writer = begin(actor);
  Task held = task(id);
  require_held(held, actor, "reassigned");
  const std::string former = std::exchange(held.owner, to);
  writer.add(Handoff{.board = held.board,
                     .task = id,
                     .time = surroundings_.clock(),
                     .run = held.run,
                     .from = former.empty() ? actor.name : former,
                     .to = to,
                     .note = text("a note", note)});
  return conclude(writer, held, actor, "reassigned", "to " + to);
}

}  // namespace annals::board
