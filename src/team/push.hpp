// Sends a workspace's redacted history to the server. A session arrives whole or not at all, and
// the server's own rows say what is left to do, so a push can be stopped and repeated at any time.
#pragma once

#include <functional>

#include "team/push_batch.hpp"

namespace annals::team {

struct PushRequest {
  Workspace workspace;
  history::Scope scope;  // The local workspaces that are this one.
  bool is_dry_run = false;
  Stop stop;
  std::function<void(std::int64_t done, std::int64_t in_all)> show_progress;  // May be empty.
};

struct Pushed {
  std::string workspace;
  Sent sent;
  std::int64_t unchanged = 0;
  std::int64_t blocks_with_vectors = 0;
};

// Throws `refused` if a session was stored under other redaction rules than today's.
// Call it in a snapshot of `local`.
Pushed push(history::Store& local, history::Store& server, const PushRequest& request);

// Removes what was forgotten here from each workspace that the role can write. Returns how many.
std::int64_t pass_on_forgetting(history::Store& local, history::Store& server, bool is_dry_run);

}  // namespace annals::team
