// Copies a local board to the server whole: every id, receipt and step stays what it was.
#pragma once

#include "board/store.hpp"
#include "team/naming.hpp"

namespace annals::team {

struct BoardMove {
  std::int64_t tasks = 0;
  std::int64_t facts = 0;
  bool was_there = false;  // From an earlier move.
};

// In one transaction. Throws `conflict` if the server's board holds anything else.
BoardMove move_board(board::Store& local, const board::Scope& scope, board::Store& server,
                     const Workspace& workspace, bool is_dry_run);

}  // namespace annals::team
