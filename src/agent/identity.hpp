// Who is calling.
#pragma once

#include <string>

#include "base/os/environment.hpp"

namespace annals::agent {

// Whether an agent started this process.
[[nodiscard]] bool is_run_by_agent(const Environment& environment);

// Its session's id, which is its name on the board. Empty if its host does not tell.
[[nodiscard]] std::string agent_session(const Environment& environment);

[[nodiscard]] std::string system_user(const Environment& environment);

}  // namespace annals::agent
