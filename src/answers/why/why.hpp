// Why a file, some of its lines, a folder or a commit is as it is: from the history, git, the board
// and the import graph.
#pragma once

#include "answers/blame/turns.hpp"
#include "answers/why/commit_ties.hpp"
#include "base/os/stop.hpp"
#include "board/store.hpp"

namespace annals::answers {

struct Subject {
  enum class Kind : std::uint8_t { file, lines, folder, commit };

  Kind kind = Kind::file;
  std::string path;  // From the top of the worktree. For a commit, its name as it was typed.
  LineRange lines;
  std::optional<Revisions> revisions;  // Nothing for a commit that only a log shows.
};

// Of lines that are not blank.
struct LineShare {
  std::int64_t in_all = 0;
  std::int64_t by_agents = 0;
};

struct Why {
  Subject subject;
  bool is_there = false;
  LoggedEdits edits;                        // The oldest first.
  std::vector<std::int64_t> lines_of_edit;  // How many of the subject's lines each wrote.
  std::optional<LineShare> share;           // Nothing if the lines were not looked at.
  std::vector<history::Session> sessions;   // The most recently active first.
  bool has_more_sessions = false;
  bool was_stopped = false;        // Perhaps before git had dated the lines.
  std::vector<EditingTurn> turns;  // Of those sessions.
  std::vector<TiedCommit> commits;
  std::vector<board::Task> tasks;
  std::vector<board::Fact> decisions;
  impact::Plan tests;
};

// Call it in a snapshot. Throws `bad_input` for lines that the file does not have.
[[nodiscard]] Why explain(Subject subject, std::size_t max_sessions, EditLog& log,
                          const verify::Worktree& worktree, const Stop& stop);
// Whether a log of the scope shows that a session made this commit.
[[nodiscard]] bool is_reported_commit(EditLog& log, const std::string& id);

void add_board_part(Why& why, board::Store& store, const board::Scope& scope,
                    const std::string& top);

}  // namespace annals::answers
