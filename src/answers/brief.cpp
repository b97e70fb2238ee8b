#include "answers/brief.hpp"

#include <algorithm>
#include <utility>

#include "answers/file_names.hpp"
#include "base/git/repository.hpp"
#include "base/text.hpp"
#include "board/links.hpp"
#include "board/pages.hpp"
#include "board/tables.hpp"
#include "history/forget.hpp"
#include "history/store/transcript.hpp"

namespace annals::answers {
namespace {

constexpr std::size_t paths_shown = 15;
constexpr std::size_t rows_shown = 5;

std::vector<board::Fact> shortened_facts(board::Store& store,
                                         const std::vector<board::FactId>& ids) {
  std::vector<board::Fact> facts;
  for (const board::FactId id : ids) {
    board::Fact& fact = facts.emplace_back(load_fact(store, id));
    fact.text = one_line(fact.text, 200);
    fact.path = one_line(fact.path, 200);
  }
  return facts;
}

}  // namespace

std::vector<std::string> tests_not_run(const guard::Progress& progress,
                                       const std::vector<std::string>& files,
                                       const verify::Worktree& worktree) {
  std::vector<std::string> tests = verify::reach_of(worktree, files).plan.tests;
  std::erase_if(tests, [&](const std::string& test) { return progress.has_run(test); });
  return tests;
}

Brief brief_of(history::Store& store, const history::Session& session, verify::Worktree worktree) {
  Brief brief{session};
  const redact::Redactor redactor(store.config().redaction);
  guard::SessionState session_state;
  guard::Progress progress;
  ConversationReader conversation;
  PlanReader plans;
  FailingChecks checks;
  FileNames names;
  std::map<std::string, Time> edited;
  for (const history::Session& part : history::with_subagents(store, {session})) {
    history::for_each_entry(store, part, [&](std::int64_t seq, const history::Entry& entry) {
      const Event& event = entry.event;
      for (const std::string& path : event.files_edited) {
        if (event.kind == EventKind::tool_result && !event.failed)
          edited[names.of(path, part)] = event.time;
      }
      // Subagents add only their edits.
      if (part.id != session.id) return true;
      conversation.add(seq, event);
      plans.add(seq, event);
      checks.add(seq, event);
      session_state.add(event, redactor);
      progress.add(event, redactor);
      return true;
    });
  }
  std::vector<std::string> files;
  std::ranges::transform(edited, std::back_inserter(files),
                         [](const auto& file) { return file.first; });
  std::ranges::stable_sort(files, std::greater(),
                           [&](const std::string& path) { return edited[path]; });
  if (is_folder(session.info.cwd))
    worktree.top = find_repository(session.info.cwd)
                       .value_or(Repository{.checkout = session.info.cwd})
                       .checkout;
  brief.conversation = conversation.conversation();
  brief.plan = plans.plan();
  brief.todos = {session_state.unfinished_todos()};
  brief.git = git_status_of(session, store.config(), worktree.environment);
  brief.uncommitted = first_of(std::exchange(brief.git.changes, {}), paths_shown);
  brief.failing = first_of(checks.list(), rows_shown);
  brief.not_run = first_of(tests_not_run(progress, files, worktree), paths_shown);
  brief.files = first_of(std::move(files), paths_shown);
  return brief;
}

void add_board_part(Brief& brief, board::Store& store, const board::Scope& scope) {
  const board::Totals totals(store, scope, 0, std::nullopt);
  std::vector<board::Task> tasks = tasks_owned_by(store, scope, brief.session.info.id);
  for (const board::Place& place :
       members_after(store, scope, {board::List::tasks}, {}, rows_shown)) {
    if (std::ranges::count(tasks, place.id, &board::Task::id) == 0)
      tasks.push_back(load_task(store, place.id));
  }
  for (board::Task& task : tasks) task.title = one_line(task.title, 120);
  brief.tasks = first_of(std::move(tasks), rows_shown, totals.of(board::List::tasks));
  std::vector<board::FactId> blockers;
  for (const board::Place& place :
       members_after(store, scope, {board::List::blockers}, {}, rows_shown))
    blockers.push_back(place.id);
  brief.blockers =
      first_of(shortened_facts(store, blockers), rows_shown, totals.of(board::List::blockers));
  brief.decisions = {shortened_facts(
      store, latest_facts(store, scope, board::FactKind::decision, 0, "", rows_shown))};
}

}  // namespace annals::answers
