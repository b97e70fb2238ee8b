// The tasks and decisions that bear on a `why`.
#include <set>

#include "answers/why/why.hpp"
#include "board/links.hpp"
#include "board/tables.hpp"

namespace annals::answers {
namespace {

constexpr std::size_t rows_of_board = 20;

}  // namespace

void add_board_part(Why& why, board::Store& store, const board::Scope& scope,
                    const std::string& top) {
  std::set<board::TaskId, std::greater<>> tasks;
  std::set<board::FactId, std::greater<>> decisions;
  const auto add = [](auto& set, const std::vector<std::int64_t>& ids) {
    set.insert(ids.begin(), ids.end());
  };
  const std::string& path = why.subject.path;
  add(tasks, tasks_changing(store, path));
  add(decisions, facts_citing(store, top, path));
  for (const history::Session& session : why.sessions) {
    add(tasks, tasks_worked_on_by(store, session.info.id));
    add(decisions,
        latest_facts(store, scope, board::FactKind::decision, 0, session.info.id, rows_of_board));
  }
  // The tasks of these facts are relevant, and so are those tasks' other decisions.
  for (const board::FactId id : decisions) tasks.insert(load_fact(store, id).task);
  for (const board::TaskId id : tasks) {
    std::optional<board::Task> task = find_task(store, id);
    if (!task || !scope.holds(task->board) || why.tasks.size() == rows_of_board) continue;
    why.tasks.push_back(std::move(*task));
    add(decisions, latest_facts(store, scope, board::FactKind::decision, id, "", rows_of_board));
  }
  for (const board::FactId id : decisions) {
    board::Fact fact = load_fact(store, id);
    if (fact.kind == board::FactKind::decision && scope.holds(fact.board) &&
        why.decisions.size() < rows_of_board)
      why.decisions.push_back(std::move(fact));
  }
}

}  // namespace annals::answers
