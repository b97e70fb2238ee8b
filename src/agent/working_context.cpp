#include "agent/working_context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "board/tables.hpp"

namespace annals::agent {
namespace {

constexpr std::size_t blockers_shown = 3;
constexpr std::size_t todos_shown = 6;
constexpr std::size_t line_characters = 120;

std::string blocker_lines(board::Store& store, const board::Scope& scope,
                          const board::Selection& selection, std::int64_t count) {
  std::string lines;
  if (count == 0) return lines;
  const bool are_late = selection.list == board::List::late;
  for (const board::Place& place : members_after(store, scope, selection, {}, blockers_shown)) {
    const board::Fact blocker = load_fact(store, place.id);
    lines += fmt::format("{} blocker {}{}: {}\n", are_late ? "Late" : "Open", blocker.id,
                         are_late ? fmt::format(", on finished task {}", blocker.task) : "",
                         one_line(blocker.text, line_characters));
    --count;
  }
  return count > 0 ? lines + fmt::format("and {} more\n", with_commas(count)) : lines;
}

}  // namespace

BoardPart board_part(board::Store& store, const board::Scope& scope, const std::string& actor) {
  const board::Totals totals(store, scope, 0, std::nullopt);
  BoardPart part{.marks = board::marks_of(store),
                 .has_pending_tasks = totals.of(board::List::tasks) > 0};
  if (const std::vector<board::Task> owned = tasks_owned_by(store, scope, actor); !owned.empty()) {
    const board::Task& task = owned.front();
    part.task = task.id;
    part.lines = fmt::format("Your task {} ({}): {}\n", task.id, name_of(task.status),
                             one_line(task.title, line_characters)) +
                 blocker_lines(store, scope, {.list = board::List::blockers, .task = task.id},
                               task.open_blockers);
  }
  part.lines +=
      blocker_lines(store, scope, {.list = board::List::late}, totals.of(board::List::late));
  return part;
}

std::string session_lines(const guard::SessionState& session_state) {
  const std::vector<guard::Todo> todos = session_state.unfinished_todos();
  const std::size_t shown = std::min(todos.size(), todos_shown);
  std::string lines;
  for (const guard::Todo& todo : std::span(todos).first(shown))
    lines += fmt::format("Todo {}: {}\n", todo.is_started ? "in progress" : "pending", todo.text);
  if (shown < todos.size()) lines += fmt::format("and {} more\n", todos.size() - shown);
  for (const std::string& subagent : session_state.subagents())
    lines += fmt::format("Subagent not yet returned: {}\n", subagent);
  return lines;
}

}  // namespace annals::agent
