// Taking sessions off the server, so that no push from any machine restores them.
#pragma once

#include <map>
#include <vector>

#include "history/store/sessions.hpp"

namespace annals::team {

// A session that was active after `until` may be pushed again.
struct Removal {
  Hash key = 0;
  Time until = 0;
};

using RemovalsByWorkspace = std::map<Hash, std::vector<Removal>>;

// One transaction a workspace. These leave the connection in the last one.
void remove_sessions(history::Store& server, const RemovalsByWorkspace& removals);
// Removes them from whichever workspaces hold them. If the role may write to `own`, they are also
// marked as forgotten there, even if nobody has pushed them yet.
void remove_everywhere(history::Store& server, const std::vector<Removal>& removals, Hash own);

// Call these in a write transaction.
void delete_blocks(db::Database& server, const std::vector<history::BlockId>& ids);
// What these forks replay.
void delete_inherited(db::Database& server, const std::vector<history::SessionId>& forks);
// All but their own blocks.
void delete_session_rows(db::Database& server, const std::vector<history::SessionId>& ids);

}  // namespace annals::team
