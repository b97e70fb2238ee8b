// The best earlier fix of an error, for a hook: only commands and file names, and only from the
// workspace's own local logs. Tool output could hold anything, and is never passed on.
#pragma once

#include "history/index/error_text.hpp"
#include "verify/changes.hpp"

namespace annals::agent {

// Empty if there is none.
[[nodiscard]] std::string known_fix(const history::ErrorLine& error,
                                    const verify::Worktree& worktree, const Stop& stop);

}  // namespace annals::agent
