// The commits that sessions made, as their logs show them. Git may have lost these to a squash.
#pragma once

#include "history/store/transcript.hpp"

namespace annals::answers {

struct ReportedCommit {
  history::Place place;  // Of the result that reports it.
  Time time = 0;
  history::Commit commit;
  // What `git add` and `git commit` were given. "." stands for every changed file.
  std::vector<std::string> pathspecs;

  // `path` is from the top of the worktree.
  [[nodiscard]] bool may_include(const std::string& path) const;
};

// Of the results at these positions, those that come from `git commit`. In the session's order.
[[nodiscard]] std::vector<ReportedCommit> reported_commits(history::Store& store,
                                                           const history::Findings& results);

}  // namespace annals::answers
