// The local history, as a hook reads it.
#pragma once

#include <functional>

#include "history/store/workspaces.hpp"
#include "verify/changes.hpp"

namespace annals::agent {

// Calls `read` in a snapshot, with the scope of the worktree's workspace. A hook goes without the
// history rather than fail, so this just returns if there is none, or if it is busy or damaged.
void read_history(const verify::Worktree& worktree,
                  const std::function<void(history::Store&, const history::Scope&)>& read);

}  // namespace annals::agent
