#include "answers/brief.hpp"

#include <algorithm>

#include "answers/file_names.hpp"
#include "base/git/repository.hpp"
#include "base/text.hpp"
#include "board/links.hpp"
#include "board/pages.hpp"
#include "board/tables.hpp"
#include "guard/session_state.hpp"
#include "history/forget.hpp"
#include "history/store/transcript.hpp"

namespace annals::answers {
namespace {

constexpr std::size_t goal_characters = 700;
constexpr std::size_t prompt_characters = 400;
constexpr std::size_t prompts_shown = 3;
constexpr std::size_t paths_shown = 15;
constexpr std::size_t rows_shown = 5;

template <class Item>
Few<Item> first_of(std::vector<Item> items, std::size_t count, std::int64_t in_all = 0) {
  in_all = std::max<std::int64_t>(in_all, std::ssize(items));
  items.resize(std::min(items.size(), count));
  const std::int64_t more = in_all - std::ssize(items);
  return {std::move(items), more};
}

void add_talk(Brief& brief, const Event& event) {
  if (event.kind == EventKind::reply) brief.last_reply = one_line(event.text, prompt_characters);
  if (event.kind != EventKind::prompt) return;
  if (brief.goal.empty()) {
    brief.goal = one_line(event.text, goal_characters);
    return;
  }
  if (brief.latest_prompts.size() == prompts_shown)
    brief.latest_prompts.erase(brief.latest_prompts.begin());
  brief.latest_prompts.push_back(one_line(event.text, prompt_characters));
}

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
  FileNames names;
  std::map<std::string, Time> edited;
  for (const history::Session& part : history::with_subagents(store, {session})) {
    history::for_each_entry(store, part, [&](std::int64_t /*seq*/, const history::Entry& entry) {
      const Event& event = entry.event;
      for (const std::string& path : event.files_edited) {
        if (event.kind == EventKind::tool_result && !event.failed)
          edited[names.of(path, part)] = event.time;
      }
      // Subagents add only their edits.
      if (part.id != session.id) return true;
      add_talk(brief, event);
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
  brief.todo = session_state.todo_in_progress();
  brief.failing = first_of(progress.failing(), rows_shown);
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
