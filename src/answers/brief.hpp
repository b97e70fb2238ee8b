// What another agent needs in order to carry on a session. Every part is bounded.
#pragma once

#include "board/store.hpp"
#include "guard/progress.hpp"
#include "history/store/sessions.hpp"
#include "verify/changes.hpp"

namespace annals::answers {

// The first few items of a list, and how many were left out.
template <class Item>
struct Few {
  std::vector<Item> items;
  std::int64_t more = 0;
};

struct Brief {
  history::Session session;
  std::string goal;
  std::vector<std::string> latest_prompts;
  std::string last_reply;
  std::string todo;  // In progress.
  Few<std::string> files;
  Few<std::string> failing;  // Commands.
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
