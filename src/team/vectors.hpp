// Vectors on a team's server, which needs pgvector. They are made on members' machines and follow
// their blocks: a push sends them, and they go when the block does.
#pragma once

#include "history/store/sessions.hpp"

namespace annals::team {

// Makes their tables if pgvector is installed, or can be. They are outside the numbered format,
// as a server is whole without them. Returns whether the server has them now.
bool set_up_vectors(db::Server& server);

// Sends those of the blocks that the server has, unchanged, with none. Returns how many blocks.
// The connection has entered the workspace.
std::int64_t push_vectors(history::Store& local, history::Store& server,
                          const history::Scope& scope, bool is_dry_run, const Stop& stop);

}  // namespace annals::team
