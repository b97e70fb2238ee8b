// `annals task add` and `annals task edit`, which set what a task is to be.
#include "base/error.hpp"
#include "ops/board/arguments.hpp"
#include "ops/core/operation.hpp"
#include "ops/tasks/approval.hpp"
#include "ops/tasks/task.hpp"

namespace annals::ops {
namespace {

// What is not given stays as it is, or gets its default.
struct PlanArguments {
  std::optional<std::string> title;
  std::optional<std::string> note;
  std::vector<std::int64_t> after;
  std::vector<std::int64_t> not_after;
  std::optional<std::int64_t> priority;
  std::vector<std::string> label;
  std::optional<std::int64_t> parent;
  std::optional<std::string> verify;

  bool operator==(const PlanArguments&) const = default;
};

constexpr auto note_parameter =
    option<&PlanArguments::note>("note", "TEXT", "what it takes, and how to tell that it is done");

constexpr auto after_parameter =
    option<&PlanArguments::after>("after", "ID", "it waits until this task is finished");

constexpr auto priority_parameter =
    option<&PlanArguments::priority>("priority", "N", "0 (urgent) to 4 (default 2)");

constexpr auto label_parameter =
    option<&PlanArguments::label>("label", "LABEL", "a label; repeat it for more");

constexpr auto parent_parameter =
    option<&PlanArguments::parent>("parent", "ID", "the task that it is a part of");

constexpr auto verify_parameter =
    option<&PlanArguments::verify>("verify", "COMMAND", "must pass before the task is accepted");

board::Plan plan_in(const Context& context, const PlanArguments& arguments) {
  board::Plan plan{.title = arguments.title,
                   .note = arguments.note,
                   .priority = arguments.priority,
                   .parent = arguments.parent,
                   .verify = arguments.verify,
                   .is_verify_unseen = !context.caller.client().is_command_line,
                   .after = arguments.after,
                   .not_after = arguments.not_after};
  if (!arguments.label.empty()) {
    // So that --label '' removes all labels.
    std::erase(plan.labels.emplace(arguments.label), "");
  }
  return plan;
}

struct TaskAddArguments : PlanArguments, RunArguments {};

constexpr auto task_add_parameters = parameters_of<TaskAddArguments>(
    positional<&TaskAddArguments::title>("title", "TITLE", "what is to be done", Use::required),
    note_parameter, after_parameter, priority_parameter, label_parameter, parent_parameter,
    verify_parameter, run_parameter, no_run_parameter);

TaskAnswer run_task_add(Context& context, const TaskAddArguments& arguments) {
  const board::Actor actor = actor_of(context);
  const board::Task task = context.stores.board().add_task(plan_in(context, arguments),
                                                           run_of(context, arguments), actor);
  approve_command(context, task, actor);
  return answer_with(context, task, "Added");
}

struct TaskEditArguments : TaskArguments, PlanArguments {};

constexpr auto task_edit_parameters = parameters_of<TaskEditArguments>(
    task_id_parameter, option<&TaskEditArguments::title>("title", "TITLE", "what is to be done"),
    note_parameter, after_parameter,
    option<&TaskEditArguments::not_after>("not-after", "ID", "it no longer waits for this task"),
    priority_parameter, label_parameter, parent_parameter, verify_parameter);

TaskAnswer run_task_edit(Context& context, const TaskEditArguments& arguments) {
  const PlanArguments& changes = arguments;
  if (changes == PlanArguments())
    throw Error(ErrorCode::usage, "say what to change, such as --title, --priority or --verify");
  const board::Actor actor = actor_of(context);
  const board::Task task =
      context.stores.board().edit(row_id(arguments.id), plan_in(context, arguments), actor);
  if (arguments.verify) approve_command(context, task, actor);
  return answer_with(context, task, "Edited");
}

}  // namespace

extern constinit const Operation task_add_operation{
    .name = "task add",
    .summary = "Add a task; as its lead, you decide when it is done",
    .examples =
        "task add \"Bound the pool\" --verify \"make test\"\ntask add \"Release 1.2\" --after 1 "
        "--priority 1",
    .frontends = Frontends::all_to_write,
    .handler = handler<run_task_add, task_add_parameters>,
};

extern constinit const Operation task_edit_operation{
    .name = "task edit",
    .summary = "Change a pending task that you lead",
    .examples = "task edit 42 --priority 0 --after 40\ntask edit 42 --verify ''",
    .frontends = Frontends::all_to_write,
    .handler = handler<run_task_edit, task_edit_parameters>,
};

}  // namespace annals::ops
