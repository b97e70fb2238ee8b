// Why a file is as it is: from the history, the board, git and the import graph.
#pragma once

#include "answers/edits.hpp"
#include "board/store.hpp"
#include "verify/changes.hpp"

namespace annals::answers {

struct FileCommit {
  history::Commit commit;
  std::string session;  // Empty if no log reports it.
};

struct Why {
  std::string path;
  std::vector<EditingSession> sessions;
  bool has_more_sessions = false;
  std::vector<FileCommit> commits;
  std::vector<board::Task> tasks;
  std::vector<board::Fact> decisions;
  impact::Plan tests;
  bool is_there = false;
};

// `path` is from the top of the worktree.
[[nodiscard]] Why explain_file(const std::string& path, std::size_t max_sessions,
                               history::Store& store, const history::Scope& scope,
                               const verify::Worktree& worktree);
void add_board_part(Why& why, board::Store& store, const board::Scope& scope,
                    const std::string& top);

}  // namespace annals::answers
