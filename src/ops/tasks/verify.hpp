// Verifying a task, for the operations that do it.
#pragma once

#include <optional>
#include <string>

#include "ops/tasks/task.hpp"

namespace annals::ops {

struct VerifyArguments : TaskArguments {
  std::optional<std::string> command;
  std::optional<Duration> time_limit;
};

inline constexpr auto verify_command_parameter = option<&VerifyArguments::command>(
    "command", "COMMAND", "the task's verify command, to approve one that was set elsewhere");

inline constexpr auto verify_time_limit_parameter = option<&VerifyArguments::time_limit>(
    "time-limit", "TIME", "stop it after this long (default 10m)");

// Runs the task's command or its affected tests, and records the receipt. A run that fails is an
// answer that `has_failed`, and no error.
[[nodiscard]] TaskAnswer run_verify(Context& context, const VerifyArguments& arguments);

}  // namespace annals::ops
