// What another agent needs in order to carry on a session.
#pragma once

#include <algorithm>

#include "answers/conversation.hpp"
#include "answers/failing_checks.hpp"
#include "answers/git_status.hpp"
#include "answers/plans.hpp"
#include "board/store.hpp"
#include "guard/progress.hpp"
#include "guard/session_state.hpp"
#include "history/store/sessions.hpp"
#include "verify/changes.hpp"

namespace annals::answers {

// The first few items of a list, and how many were left out.
template <class Item>
struct Few {
  std::vector<Item> items;
  std::int64_t more = 0;
};

// `in_all` counts also those that `items` lacks.
template <class Item>
[[nodiscard]] Few<Item> first_of(std::vector<Item> items, std::size_t count,
                                 std::int64_t in_all = 0) {
  in_all = std::max<std::int64_t>(in_all, std::ssize(items));
  items.resize(std::min(items.size(), count));
  const std::int64_t more = in_all - std::ssize(items);
  return {std::move(items), more};
}

// Its lists are bounded, and its texts whole until fit_brief() has cut them.
struct Brief {
  history::Session session;
  Conversation conversation;
  SessionPlan plan;
  Few<guard::Todo> todos;
  GitStatus git;  // Its changes are moved to `uncommitted`.
  Few<std::string> uncommitted;
  Few<std::string> files;  // That the session edited, the latest first.
  Few<FailingCheck> failing;
  Few<std::string> not_run;  // Tests.
  Few<board::Task> tasks;    // The session's own first.
  Few<board::Fact> blockers;
  Few<board::Fact> decisions;
};

// Call these in a snapshot. `worktree` is used only if the session's own folder is gone.
[[nodiscard]] Brief brief_of(history::Store& store, const history::Session& session,
                             verify::Worktree worktree);
void add_board_part(Brief& brief, board::Store& store, const board::Scope& scope);

// The tests that its edits can reach, and that it has not run since the last one.
[[nodiscard]] std::vector<std::string> tests_not_run(const guard::Progress& progress,
                                                     const std::vector<std::string>& files,
                                                     const verify::Worktree& worktree);

}  // namespace annals::answers
