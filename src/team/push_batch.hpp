// Some sessions of one workspace, which reach the server together or not at all.
#pragma once

#include <vector>

#include "team/manifest.hpp"
#include "team/naming.hpp"

namespace annals::team {

struct Sent {
  std::int64_t sessions = 0;  // New or changed.
  std::int64_t blocks = 0;
  std::int64_t bytes = 0;  // Of those blocks, compressed.

  Sent& operator+=(const Sent& other);
};

// Leaves out what the server has, or has been told to forget, and drops no event of the server's.
// The connection has entered the workspace.
Sent push_batch(history::Store& local, history::Store& server, const Workspace& workspace,
                const std::vector<Manifest>& manifests, bool is_dry_run);

}  // namespace annals::team
