#include "ops/tasks/approval.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "ops/context/context.hpp"
#include "verify/approvals.hpp"

namespace annals::ops {

void approve_command(Context& context, const board::Task& task, const board::Actor& actor) try {
  // Only there does a person, or an agent's permission prompt, see the command.
  if (!context.caller.client().is_command_line || task.verify.empty()) return;
  verify::Approvals(context.caller.store_folder(), context.caller.root(), actor.name).add(task);
} catch (const Error& error) {
  context.caller.warn(
      fmt::format("{}; task verify will ask before it runs the command", error.what()));
}

bool is_approved(Context& context, const board::Task& task, const board::Actor& actor) {
  return verify::Approvals(context.caller.store_folder(), context.caller.root(), actor.name)
      .has(task);
}

}  // namespace annals::ops
