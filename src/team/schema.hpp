// The tables on a team's server, and who may use them.
//
// The tables lie in the schema annals_data, each keyed by workspace first and guarded by row-level
// security. The schema annals holds views of them under the local tables' names, narrowed to the
// connection's workspaces, so that the board's and the history's own statements run unchanged.
#pragma once

#include <span>

namespace annals::team {

// Element N takes a server from version N to N + 1. Released ones are never edited.
[[nodiscard]] std::span<const char* const> server_migrations();

}  // namespace annals::team
