// The few lines that tell an agent where it stands.
#pragma once

#include "board/views.hpp"
#include "guard/session_state.hpp"

namespace annals::agent {

struct BoardPart {
  std::string lines;
  board::TaskId task = 0;  // The actor's current one.
  board::Marks marks;
  bool has_pending_tasks = false;
};

// Call it in a snapshot.
[[nodiscard]] BoardPart board_part(board::Store& store, const board::Scope& scope,
                                   const std::string& actor);
[[nodiscard]] std::string session_lines(const guard::SessionState& session_state);

}  // namespace annals::agent
