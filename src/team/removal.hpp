// Taking sessions off the server, so that no push from any machine restores them.
#pragma once

#include <vector>

#include "history/sessions.hpp"

namespace annals::team {

// A session that was active after `until` may be pushed again.
struct Removal {
  Hash key = 0;
  Time until = 0;
};

// From the workspace that the connection has entered, in one transaction.
void remove_sessions(history::Store& server, const std::vector<Removal>& removals);
// From whichever workspaces hold them, one after another. It leaves the connection in the last.
void remove_everywhere(history::Store& server, const std::vector<Removal>& removals);

// These are for a transaction that has its turn.
void delete_blocks(db::Database& server, const std::vector<history::BlockId>& ids);
// All but their own blocks.
void delete_session_rows(db::Database& server, const std::vector<history::SessionId>& ids);

}  // namespace annals::team
