// What earlier sessions concluded about a prompt, for a hook: only from the prompts and replies in
// the workspace's own local logs. Tool output could hold anything, and is never passed on.
#pragma once

#include "base/os/stop.hpp"
#include "verify/changes.hpp"

namespace annals::agent {

struct RecallRequest {
  std::string prompt;      // Redacted.
  Hash own_session = 0;    // Its key.
  std::vector<Hash> told;  // The keys of the sessions that were recalled to it before.
  Stop stop;
};

struct Recalled {
  Hash session = 0;
  std::string lines;
};

// Whether the prompt asks for something that the history could bear on. It opens no store.
[[nodiscard]] bool is_worth_recalling_for(std::string_view prompt);

// Mostly nothing, and at most two.
[[nodiscard]] std::vector<Recalled> recall(const RecallRequest& request,
                                           const verify::Worktree& worktree);

}  // namespace annals::agent
