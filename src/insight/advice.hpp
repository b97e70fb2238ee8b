// What a hook tells its agent: the guard's finding, the working context, and after a compaction
// the outline. What was said is remembered for each session, across processes and resumes.
#pragma once

#include <functional>

#include "base/config.hpp"
#include "insight/changes.hpp"
#include "insight/working_context.hpp"
#include "logs/hook_payload.hpp"
#include "logs/hosts.hpp"
#include "redact/redactor.hpp"

namespace annals::insight {

struct Advice {
  std::string text;     // Empty: no opinion.
  bool denies = false;  // A call, or at a stop the stopping.
};

struct HookSurroundings {
  const logs::Host* host = nullptr;
  std::string store;
  std::string workspace;
  std::string actor;
  HookSettings settings;
  redact::Redactor redactor;
  Worktree worktree;
  std::function<BoardPart()> read_team_board;  // If set, in place of the store's.
};

// Waits for nothing for long, and throws instead.
[[nodiscard]] Advice advise(logs::HookPayload payload, const HookSurroundings& around);

}  // namespace annals::insight
