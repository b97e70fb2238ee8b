// The best earlier fix of an error, for a hook: only commands and file names, and only from the
// workspace's own local logs. Tool output could hold anything, and is never passed on.
#pragma once

#include <optional>

#include "base/os/stop.hpp"
#include "events/event.hpp"
#include "verify/changes.hpp"

namespace annals::agent {

// Whether a shell command failed, or a check says that it did. Quick for any other call.
[[nodiscard]] bool reports_failure(const Event& call, const Event& result);

struct KnownFix {
  Hash error = 0;
  std::string which;  // "this error", or its number if the output has several.
  std::string how;
};

// Nothing if the fix of one of the output's errors was `told` already.
[[nodiscard]] std::optional<KnownFix> known_fix(std::string_view output,
                                                const std::vector<Hash>& told,
                                                const verify::Worktree& worktree, const Stop& stop);

}  // namespace annals::agent
