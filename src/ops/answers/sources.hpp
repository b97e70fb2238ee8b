// What the answers that join the history and the board read from each.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ops/context/context.hpp"
#include "ops/output/coverage.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {

// The request's latest sessions, without subagents.
struct LatestSessions {
  std::vector<SessionView> sessions;
  std::int64_t total = 0;  // Of all its sessions.
  Coverage coverage;
};

[[nodiscard]] LatestSessions latest_sessions(Context& context, std::size_t count);

// Calls `read` in a snapshot of the board, if there is one. If the board is damaged or out of
// reach, this warns and returns false, and the answer goes without it. So `read` must change
// nothing until it has read all that it needs.
bool read_board(Context& context, const std::function<void(board::Store&)>& read);

}  // namespace annals::ops
