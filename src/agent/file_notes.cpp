#include "agent/file_notes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "board/links.hpp"
#include "board/tables.hpp"

namespace annals::agent {
namespace {

constexpr std::size_t tasks_looked_at = 5;
constexpr std::int64_t facts_of_a_task = 20;
constexpr std::size_t notes_a_file = 4;
constexpr std::size_t note_characters = 200;

// A decision that only closes a blocker of a task says nothing of the task's files.
bool still_stands(const board::Fact& fact) {
  if (fact.kind == board::FactKind::blocker) return fact.standing != board::Standing::settled;
  return fact.kind == board::FactKind::decision && fact.confidence != board::Confidence::refuted &&
         (fact.resolves == 0 || !fact.path.empty());
}

}  // namespace

std::vector<FileNote> notes_on_file(board::Store& store, const board::Scope& scope,
                                    const std::string& top, const std::string& path) {
  const std::vector<board::FactId> citing = facts_citing(store, top, path);
  std::set<board::FactId, std::greater<>> ids(citing.begin(), citing.end());
  std::vector<board::TaskId> tasks = tasks_changing(store, path);
  std::ranges::sort(tasks, std::greater());
  tasks.resize(std::min(tasks.size(), tasks_looked_at));
  for (const board::TaskId task : tasks) {
    if (load_task(store, task).status == board::Status::cancelled) continue;
    for (const board::FactId id :
         latest_facts(store, scope, std::nullopt, task, "", facts_of_a_task))
      ids.insert(id);
  }
  std::vector<board::Fact> facts;
  for (const board::FactId id : ids) {
    board::Fact fact = load_fact(store, id);
    const bool is_of_another_file = !fact.path.empty() && std::ranges::count(citing, id) == 0;
    if (scope.holds(fact.board) && still_stands(fact) && !is_of_another_file)
      facts.push_back(std::move(fact));
  }
  std::ranges::stable_sort(facts, {}, [](const board::Fact& fact) {
    return std::pair(fact.kind != board::FactKind::blocker, fact.path.empty());
  });
  facts.resize(std::min(facts.size(), notes_a_file));
  std::vector<FileNote> notes;
  notes.reserve(facts.size());
  for (const board::Fact& fact : facts)
    notes.push_back(
        {fact.id, fmt::format("{}: {} {}: {}\n", one_line(path, note_characters),
                              fact.kind == board::FactKind::blocker ? "open blocker" : "decision",
                              fact.id, one_line(fact.text, note_characters))});
  return notes;
}

}  // namespace annals::agent
