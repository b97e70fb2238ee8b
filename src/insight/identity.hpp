// Who is calling, and when they were last seen at work.
#pragma once

#include <string>

#include "base/environment.hpp"
#include "history/store.hpp"

namespace annals::insight {

// Whether an agent started this process.
[[nodiscard]] bool is_run_by_agent(const Environment& environment);

// Its session's id, which is its name on the board. Empty if its host does not tell.
[[nodiscard]] std::string agent_session(const Environment& environment);

[[nodiscard]] std::string system_user(const Environment& environment);

// The newest event of the session of that id, or of its subagents. Zero if there is none.
[[nodiscard]] Time last_seen_in_logs(history::Store& store, const std::string& actor);

}  // namespace annals::insight
