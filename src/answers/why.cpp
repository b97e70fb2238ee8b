#include "answers/why.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/git/command.hpp"
#include "base/text.hpp"
#include "board/links.hpp"
#include "board/tables.hpp"
#include "history/redaction.hpp"

namespace annals::answers {
namespace {

constexpr std::size_t rows_of_board = 20;

// The first commit after an edit need not include the file. Drops those that git knows and that did
// not touch it; one that git no longer has is kept.
void drop_other_commits(Why& why, const verify::Worktree& worktree) {
  if (why.commits.empty()) return;
  std::vector<std::string> words{
      "--literal-pathspecs", "log",        "-z", "--no-walk", "--ignore-missing",
      "--no-show-signature", "--format=%H"};
  for (const FileCommit& one : why.commits) words.push_back(one.commit.id);
  const std::string known = join(git_records(worktree.top, words, worktree.environment), " ");
  words.insert(words.end(), {"--", why.path});
  const std::string touching = join(git_records(worktree.top, words, worktree.environment), " ");
  std::erase_if(why.commits, [&](const FileCommit& one) {
    return contains(known, one.commit.id) && !contains(touching, one.commit.id);
  });
}

// Not every commit shows in a log. Only those since the first edit can be of these sessions.
void add_commits_from_git(Why& why, const verify::Worktree& worktree) try {
  if (why.sessions.empty() || !exists(worktree.top + "/.git")) return;
  drop_other_commits(why, worktree);
  Time first = why.sessions.front().turns.front().time;
  for (const EditingSession& one : why.sessions) first = std::min(first, one.turns.front().time);
  const redact::Redactor redactor = history::redactor_for(*worktree.config, worktree.top);
  for (const std::string& record :
       git_records(worktree.top,
                   {"--literal-pathspecs", "log", "-z", "--max-count=20", "--no-show-signature",
                    "--format=%H %s", "--since=" + format_time(first), "--", why.path},
                   worktree.environment)) {
    if (std::ranges::any_of(why.commits, [&](const FileCommit& known) {
          return record.starts_with(known.commit.id);
        }))
      continue;
    std::string subject = valid_utf8(record.substr(record.find(' ') + 1));
    redactor.apply(subject);
    why.commits.push_back({{record.substr(0, 10), one_line(subject, 200)}});
  }
} catch (const Error&) {
  return;  // There is no commit yet.
}

}  // namespace

Why explain_file(const std::string& path, std::size_t max_sessions, history::Store& store,
                 const history::Scope& scope, const verify::Worktree& worktree) {
  // One more than is wanted tells whether there are more.
  Why why{path, find_edits(store, scope, path, max_sessions + 1)};
  why.has_more_sessions = why.sessions.size() > max_sessions;
  if (why.has_more_sessions) why.sessions.pop_back();
  for (const EditingSession& one : why.sessions) {
    for (const history::Commit& commit : one.commits)
      why.commits.push_back({commit, one.session.info.id});
  }
  add_commits_from_git(why, worktree);
  why.is_there = exists(path.starts_with('/') ? path : worktree.top + "/" + path);
  if (why.is_there) why.tests = verify::reach_of(worktree, {path}).plan;
  return why;
}

void add_board_part(Why& why, board::Store& store, const board::Scope& scope,
                    const std::string& top) {
  std::set<board::TaskId, std::greater<>> tasks;
  std::set<board::FactId, std::greater<>> decisions;
  const auto add = [](auto& set, const std::vector<std::int64_t>& ids) {
    set.insert(ids.begin(), ids.end());
  };
  add(tasks, tasks_changing(store, why.path));
  // A fact's path is stored as it was typed.
  for (const std::string& spelling : {why.path, "./" + why.path, top + "/" + why.path})
    add(decisions, facts_citing(store, spelling));
  for (const EditingSession& one : why.sessions) {
    add(tasks, tasks_worked_on_by(store, one.session.info.id));
    add(decisions, latest_facts(store, scope, board::FactKind::decision, 0, one.session.info.id,
                                rows_of_board));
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
