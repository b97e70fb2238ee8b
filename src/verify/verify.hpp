// Runs a task's verify command, or else the tests that its changes can reach, and makes the
// receipt.
#pragma once

#include <string>

#include "base/os/environment.hpp"
#include "base/os/stop.hpp"
#include "board/board.hpp"
#include "verify/changes.hpp"

namespace annals::verify {

struct Verification {
  std::string worktree;  // The command runs at its top.
  std::string store;
  Environment environment;
  std::int64_t time_limit_ms = 0;
  Stop stop;
  Reach reach;  // For a task without a command.
};

// Nothing is recorded yet. Throws if `stop` comes first.
[[nodiscard]] board::Receipt run_verify_command(const board::Task& task, const Verification& where,
                                                const redact::Redactor& redactor);

}  // namespace annals::verify
