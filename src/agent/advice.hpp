// What a hook tells its agent: the guard's finding, the working context, what the history and the
// board recall, and after a compaction the outline. What was said is remembered for each session,
// across processes and resumes.
#pragma once

#include <functional>

#include "agent/working_context.hpp"
#include "base/config.hpp"
#include "hosts/hook_payload.hpp"
#include "hosts/hosts.hpp"
#include "redact/redactor.hpp"
#include "verify/changes.hpp"

namespace annals::agent {

// How long a hook waits for a lock.
inline constexpr std::int64_t hook_patience_ms = 120;

struct Advice {
  std::string text;     // Empty: no opinion.
  bool denies = false;  // Block the tool call or, in a stop hook, keep the agent going.
};

struct HookSurroundings {
  const hosts::Host* host = nullptr;
  std::string store;
  std::string workspace;
  std::string actor;
  HookSettings settings;
  redact::Redactor redactor;
  verify::Worktree worktree;
  std::function<BoardPart()> read_team_board;  // If set, in place of the store's.
};

// The name of the files in which the store keeps the state of the payload's session or subagent.
[[nodiscard]] std::string state_file_name(const hosts::HookPayload& payload,
                                          const hosts::Host& host);

// Every wait is short, as the agent is held up meanwhile. Throws if a lock is not free in time.
[[nodiscard]] Advice advise(hosts::HookPayload payload, const HookSurroundings& around);

}  // namespace annals::agent
