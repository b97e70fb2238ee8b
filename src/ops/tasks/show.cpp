// `annals task show`, and the MCP tool for all operations on tasks.
#include <array>

#include "ops/board/arguments.hpp"
#include "ops/core/operation.hpp"
#include "ops/tasks/task.hpp"

namespace annals::ops {
namespace {

struct TaskShowArguments : TaskArguments {
  bool all = false;
};

constexpr auto task_show_parameters = parameters_of<TaskShowArguments>(
    task_id_parameter,
    flag<&TaskShowArguments::all>("all", "every fact, handoff and step, not only the newest"));

TaskAnswer run_task_show(Context& context, const TaskShowArguments& arguments) {
  return {.detail = board::detail_of(context.stores.board(), row_id(arguments.id), arguments.all)};
}

// Without verify, which runs a command.
constexpr std::array task_tools{McpTool{
    .name = "task",
    .description = "Read or change a task on the board. Claim it before you work on it (by id, or "
                   "next), add facts as evidence, and submit it. Its lead accepts or rejects it. A "
                   "verify command is run only by `annals task verify ID` in a shell.",
    .actions = "show add claim submit accept reject cancel release reassign handoff edit lead",
    .parameters = "id title note next take-over after priority parent verify reason to waive run "
                  "no-run actor workspace",
    .only_reads = false,
    .position = 100}};

}  // namespace

extern constinit const Operation task_show_operation{
    .name = "task show",
    .summary = "Show a task with its blockers, facts, receipt and history",
    .examples = "task show 42",
    .frontends = Frontends::all,
    .handler = handler<run_task_show, task_show_parameters>,
    .tools = task_tools,
};

}  // namespace annals::ops
