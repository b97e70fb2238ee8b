// What git says now of the worktree in which a session ran.
#pragma once

#include <string>
#include <vector>

#include "base/os/environment.hpp"
#include "history/store/sessions.hpp"

namespace annals::answers {

// All of it is redacted.
struct GitStatus {
  std::string unknown_because;       // If set, the rest is empty.
  std::string branch;                // "main...origin/main [ahead 1]"
  std::string head;                  // "4e1c9a7 Release the client". Empty before the first commit.
  std::vector<std::string> changes;  // " M src/pool.ts"
};

[[nodiscard]] GitStatus git_status_of(const history::Session& session, const Config& config,
                                      const Environment& environment);

}  // namespace annals::answers
