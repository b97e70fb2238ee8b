// What all the board's rules share: scope, transactions, input and staleness.
#include "board/board.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals::board {

Board::Board(Store& store, Scope scope, Surroundings surroundings)
    : store_(&store), scope_(std::move(scope)), surroundings_(std::move(surroundings)) {}

Task Board::task(TaskId id) {
  std::optional<Task> found = find_task(*store_, id);
  if (found && scope_.holds(found->board)) return std::move(*found);
  throw Error(ErrorCode::not_found, fmt::format("this workspace has no task {}", id),
              "annals task list --all shows its tasks; --all-workspaces looks everywhere");
}

Fact Board::fact(FactId id) {
  std::optional<Fact> found = find_fact(*store_, id);
  if (found && scope_.holds(found->board)) return std::move(*found);
  throw Error(ErrorCode::not_found, fmt::format("this workspace has no fact {}", id),
              "annals board --view facts lists them");
}

BoardWriter Board::begin(const Actor& actor) {
  require_plain_name("an actor", actor.name);
  BoardWriter writer(*store_, scope_, surroundings_.clock());
  writer.note_activity(actor.name, surroundings_.clock());
  return writer;
}

Task Board::conclude(BoardWriter& writer, Task task, const Actor& actor, std::string action,
                     const std::string& note) const {
  const Time time = surroundings_.clock();
  // An import compares these times, and another machine's clock may have been ahead.
  task.updated = std::max(time, task.updated + 1);
  writer.record(task.id,
                {.time = time, .actor = actor.name, .action = std::move(action), .note = note});
  task = writer.save(task);
  if (writer.finish_review()) task = load_task(*store_, task.id);
  writer.commit();
  return task;
}

Time Board::last_on_board(const std::string& actor) {
  return store_->db().integer("SELECT active FROM actors WHERE name = ?", actor);
}

bool Board::is_recent(Time time) const {
  return surroundings_.clock() - time < surroundings_.stale_after_ms;
}

Time Board::last_in_logs(const std::string& actor) {
  const bool matters =
      surroundings_.last_seen_in_logs && !actor.empty() && !is_recent(last_on_board(actor));
  return matters ? surroundings_.last_seen_in_logs(actor) : 0;
}

// A task that was just given to someone is not stale, however long they were away before.
bool Board::is_stale(const Task& task) {
  const bool is_held =
      task.status == Status::claimed || (task.status == Status::rejected && !task.owner.empty());
  return is_held && !is_recent(task.updated) && !is_recent(last_on_board(task.owner)) &&
         !is_recent(last_in_logs(task.owner));
}

std::string Board::text(std::string_view what, std::string_view typed) const {
  if (typed.size() > max_text_bytes) {
    throw Error(ErrorCode::bad_input, fmt::format("{} may have at most 1 MiB", what),
                "put it in a file, and name that with annals fact add --evidence PATH");
  }
  std::string text = valid_utf8(typed);
  surroundings_.redactor.apply(text);
  return text;
}

std::string Board::required_text(std::string_view what, std::string_view typed) const {
  if (trim(typed).empty())
    throw Error(ErrorCode::bad_input, fmt::format("{} cannot be empty", what),
                "say it in a few words");
  return text(what, typed);
}

void require_name(std::string_view what, std::string_view name) {
  const auto is_control = [](char c) { return is_ascii(c) && (c < ' ' || c == '\x7F'); };
  if (!trim(name).empty() && name.size() <= max_name_bytes &&
      std::ranges::none_of(name, is_control) && valid_utf8(name) == name)
    return;
  throw Error(ErrorCode::bad_input,
              fmt::format("{} must be one line of 1 to {} bytes", what, max_name_bytes),
              "choose a short, plain name");
}

void Board::require_plain_name(std::string_view what, std::string_view name) const {
  require_name(what, name);
  // Session ids are used as names.
  if (!surroundings_.redactor.finds_secret_in_id(name)) return;
  throw Error(ErrorCode::bad_input,
              fmt::format("the name of {} holds what looks like a secret", what),
              "choose a short, plain name");
}

// Names the task's worktree if the caller is in another one.
std::string how_to_verify(const Task& task, const std::string& from_worktree) {
  const bool is_elsewhere = !task.worktree.empty() && task.worktree != from_worktree;
  return fmt::format("annals task verify {}{}", task.id,
                     is_elsewhere ? " --workspace " + shell_quoted(task.worktree) : "");
}

std::string how_to_resolve(const Fact& blocker) {
  return fmt::format("annals fact add \"...\"{} --kind decision --resolves {} {}",
                     blocker.task != 0 ? fmt::format(" --task {}", blocker.task) : "", blocker.id,
                     blocker.run.empty() ? "--no-run" : "--run " + shell_quoted(blocker.run));
}

}  // namespace annals::board
