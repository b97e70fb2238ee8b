// Ties edits to the commits that hold them.
#pragma once

#include "answers/blame/edit_log.hpp"
#include "answers/why/git_history.hpp"

namespace annals::answers {

// An agent's clock and git's may differ by this much, and git counts only whole seconds.
inline constexpr std::int64_t commit_clock_slack_ms = 2 * second_ms;

struct TiedCommit {
  std::string id;
  std::string subject;
  Time time = 0;
  bool is_in_git = true;           // Otherwise only a log shows it.
  std::vector<std::size_t> edits;  // Indexes into those that were tied.
};

// With a short id, and no edits yet.
[[nodiscard]] TiedCommit untied_commit(const GitCommit& commit);

// Whether the edit only deletes, and the commit's changes take out most of the same text.
[[nodiscard]] bool holds_deletion(const std::vector<FileChange>& committed, const FileChange& edit);

// Those of the chosen edits that none of the commits holds.
[[nodiscard]] std::vector<std::size_t> not_held_by(const std::vector<GitCommit>& commits,
                                                   const LoggedEdits& edits,
                                                   std::vector<std::size_t> chosen);

// `commits` are git's, the newest first, and all are returned. An edit that none of them holds is
// tied to the next commit in its log, if that included its file. The newest come first.
[[nodiscard]] std::vector<TiedCommit> tie_commits(const std::vector<GitCommit>& commits,
                                                  const LoggedEdits& edits,
                                                  const std::vector<std::size_t>& chosen,
                                                  EditLog& log, const GitHistory& git);

}  // namespace annals::answers
