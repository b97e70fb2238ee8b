// Adding and editing tasks, and what is written about them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "board/authority.hpp"
#include "board/board.hpp"

namespace annals::board {

void Board::apply(const Plan& plan, Task& task, const Actor& actor) {
  if (plan.title) task.title = required_text("a title", trim(*plan.title));
  if (plan.note) task.note = text("a note", *plan.note);
  task.priority = plan.priority.value_or(task.priority);
  if (task.priority < 0 || task.priority > lowest_priority) {
    throw Error(ErrorCode::bad_input, fmt::format("there is no priority {}", task.priority),
                "0 is the most urgent, and 4 the least");
  }
  if (plan.labels) task.labels.clear();
  for (const std::string& typed : plan.labels.value_or(std::vector<std::string>())) {
    require_name("a label", typed);
    std::string label = text("a label", trim(typed));
    if (std::ranges::find(task.labels, label) == task.labels.end())
      task.labels.push_back(std::move(label));
    if (task.labels.size() > max_labels) {
      throw Error(ErrorCode::bad_input,
                  fmt::format("a task may have at most {} labels", max_labels),
                  "put the rest in its note");
    }
  }
  task.parent = plan.parent.value_or(task.parent);
  // Walk up from the new parent. Meeting the task itself would close a cycle.
  for (TaskId above = plan.parent.value_or(0); above != 0; above = this->task(above).parent) {
    if (above != task.id) continue;
    throw Error(
        ErrorCode::bad_input,
        fmt::format("task {} would be a part of itself, through task {}", task.id, task.parent),
        "choose another parent");
  }
  if (!plan.verify || *plan.verify == task.verify) return;
  if (text("a verify command", *plan.verify) != *plan.verify) {
    throw Error(ErrorCode::bad_input,
                "the verify command holds what looks like a secret, and would not run once that is "
                "redacted",
                "have it read the secret from a variable or a file");
  }
  task.verify = trim(*plan.verify).empty() ? "" : *plan.verify;
  task.verify_by = actor.name + (plan.is_verify_unseen ? " (not on a command line)" : "");
  task.receipt = 0;  // It was for the old command.
}

void Board::link(BoardWriter& writer, const Task& task, const Plan& plan) {
  for (const TaskId predecessor : plan.not_after)
    writer.set_edge(task.id, this->task(predecessor).id, Origin::dropped);
  for (const TaskId predecessor : plan.after) {
    const std::vector<TaskId> chain =
        chain_of_predecessors(*store_, this->task(predecessor).id, task.id);
    if (!chain.empty()) {
      throw Error(ErrorCode::bad_input,
                  fmt::format("that would make a cycle: task {} after {}", task.id,
                              fmt::join(chain, " after ")),
                  "annals task edit ID --not-after OTHER drops a dependency");
    }
    writer.set_edge(task.id, predecessor, Origin::own);
  }
}

Task Board::add_task(const Plan& plan, const std::string& run, const Actor& actor) {
  if (!run.empty()) require_plain_name("a run", run);
  BoardWriter writer = begin(actor);
  // Throws if there is none.
  for (const TaskId predecessor : plan.after) std::ignore = task(predecessor);
  const Time time = surroundings_.clock();
  Task added{.board = scope_.own(),
             .title = required_text("a title", plan.title.value_or("")),
             .run = run,
             .creator = actor.name,
             .lead = actor.name,
             .created = time};
  apply(plan, added, actor);
  added = writer.add(added);
  link(writer, added, plan);
  return conclude(writer, added, actor, "added");
}

// Only the lead may edit: an owner could otherwise remove the checks that acceptance must pass.
Task Board::edit(TaskId id, const Plan& plan, const Actor& actor) {
  BoardWriter writer = begin(actor);
  Task edited = task(id);
  require_lead(edited, actor, "edited");
  require_pending(edited, "edited");
  const std::string verify = edited.verify;
  apply(plan, edited, actor);
  link(writer, edited, plan);
  return conclude(
      writer, edited, actor, "edited",
      verify == edited.verify || verify.empty() ? "" : "the verify command was: " + verify);
}

void Board::require_resolvable(const Fact& resolver) {
  const std::optional<Fact> blocker = find_fact(*store_, resolver.resolves);
  if (!blocker || !scope_.holds(blocker->board) || blocker->kind != FactKind::blocker) {
    throw Error(ErrorCode::bad_input,
                fmt::format("this workspace has no blocker {}", resolver.resolves),
                "annals board --view blockers lists the open ones");
  }
  // If several apply, the last one is reported.
  const char* fault = nullptr;
  if (resolver.run != blocker->run) fault = "from the same run";
  if (resolver.task != blocker->task) fault = "on the same task";
  if (resolver.confidence == Confidence::refuted) fault = "by a decision that is not refuted";
  if (resolver.kind != FactKind::decision) fault = "by a decision";
  if (fault == nullptr) return;
  throw Error(ErrorCode::bad_input,
              fmt::format("blocker {} can only be resolved {}", blocker->id, fault),
              how_to_resolve(*blocker));
}

Fact Board::add_fact(Fact fact, const Actor& actor) {
  if (!fact.run.empty()) require_plain_name("a run", fact.run);
  if (fact.line != 0 && fact.path.empty()) {
    throw Error(ErrorCode::bad_input, "a line needs a file", "add --evidence PATH");
  }
  fact.text = required_text("a fact", fact.text);
  fact.path = text("a path", fact.path);
  fact.actor = actor.name;
  fact.board = scope_.own();
  BoardWriter writer = begin(actor);
  fact.time = surroundings_.clock();
  const Task about = fact.task != 0 ? task(fact.task) : Task();
  if (fact.resolves != 0) require_resolvable(fact);
  if (about.is_finished() && fact.kind != FactKind::blocker && fact.resolves == 0) {
    throw Error(
        ErrorCode::wrong_status,
        fmt::format(
            "task {} is {}, so only a blocker, or a decision that resolves one, can be added to it",
            about.id, name_of(about.status)),
        "if something is wrong with it, add --kind blocker; otherwise leave out --task");
  }
  fact = writer.add(std::move(fact));
  // Resolving a blocker that stands for a beads status also updates the task's time, so that
  // importing an older file does not bring the blocker back.
  if (fact.resolves != 0 && fact.task != 0 &&
      load_fact(*store_, fact.resolves).actor == status_actor) {
    conclude(writer, task(fact.task), actor, "lifted its hold");
  } else {
    writer.commit();
  }
  return fact;
}

Handoff Board::hand_off(TaskId id, const std::string& to, const std::string& note,
                        const std::string& run, const Actor& actor) {
  require_plain_name("an actor", to);
  if (!run.empty()) require_plain_name("a run", run);
  BoardWriter writer = begin(actor);
  Handoff handoff = writer.add(Handoff{.board = task(id).board,
                                       .task = id,
                                       .time = surroundings_.clock(),
                                       .run = run,
                                       .from = actor.name,
                                       .to = to,
                                       .note = required_text("a note", note)});
  writer.commit();
  return handoff;
}

}  // namespace annals::board
