// Adding, editing and reading tasks.
#include <array>

#include "api/board_arguments.hpp"

namespace annals::api {
namespace {

constexpr Parameter note_parameter{"note", Type::text, "TEXT",
                                   "what it takes, and how to tell that it is done"};
constexpr Parameter after_parameter{"after", Type::count, "ID",
                                    "it waits until this task is finished", Use::repeatable};
constexpr Parameter priority_parameter{"priority", Type::count, "N", "0 (urgent) to 4 (default 2)"};
constexpr Parameter label_parameter{"label", Type::text, "LABEL", "a label; repeat it for more",
                                    Use::repeatable};
constexpr Parameter parent_parameter{"parent", Type::count, "ID", "the task that it is a part of"};
constexpr Parameter verify_parameter{"verify", Type::text, "COMMAND",
                                     "must pass before the task is accepted"};

board::Plan plan_in(const Context& context, const Arguments& arguments) {
  const auto text = [&](const char* name) {
    return arguments.has(name) ? std::optional(arguments.text(name)) : std::nullopt;
  };
  board::Plan plan{.title = text("title"),
                   .note = text("note"),
                   .priority = arguments.count("priority"),
                   .parent = arguments.count("parent"),
                   .verify = text("verify"),
                   .is_verify_unseen = !context.caller().is_command_line};
  if (arguments.has("label")) {
    std::vector<std::string> labels = arguments.list("label");
    std::erase(labels, "");
    plan.labels = std::move(labels);
  }
  for (const std::string& id : arguments.list("after"))
    plan.after.push_back(parse_integer(id).value_or(0));
  for (const std::string& id : arguments.list("not-after"))
    plan.not_after.push_back(parse_integer(id).value_or(0));
  return plan;
}

constexpr auto task_add_parameters = std::to_array<Parameter>({
    {"title", Type::text, "TITLE", "what is to be done", Use::required},
    note_parameter,
    after_parameter,
    priority_parameter,
    label_parameter,
    parent_parameter,
    verify_parameter,
    run_parameter,
    no_run_parameter,
});

Result run_task_add(Context& context, const Arguments& arguments) {
  const board::Actor actor = actor_of(context, arguments);
  const board::Task task =
      context.board().add_task(plan_in(context, arguments), run_of(context, arguments), actor);
  approve_command(context, task, actor);
  return answer_with(context, task, "Added");
}

constexpr auto task_edit_parameters = std::to_array<Parameter>({
    task_id_parameter,
    {"title", Type::text, "TITLE", "what is to be done"},
    note_parameter,
    after_parameter,
    {"not-after", Type::count, "ID", "it no longer waits for this task", Use::repeatable},
    priority_parameter,
    label_parameter,
    parent_parameter,
    verify_parameter,
});

Result run_task_edit(Context& context, const Arguments& arguments) {
  const auto is_change = [&](const Parameter& parameter) {
    return arguments.has(parameter.name) && parameter.name != "id";
  };
  if (std::ranges::none_of(task_edit_parameters, is_change))
    throw Error(ErrorCode::usage, "say what to change");
  const board::Actor actor = actor_of(context, arguments);
  const board::Task task =
      context.board().edit(id_in(arguments, "id"), plan_in(context, arguments), actor);
  if (arguments.has("verify")) approve_command(context, task, actor);
  return answer_with(context, task, "Edited");
}

constexpr std::array task_show_parameters{task_id_parameter};

Result run_task_show(Context& context, const Arguments& arguments) {
  return TaskAnswer{board::detail_of(context.board(), id_in(arguments, "id"))};
}

constexpr auto task_list_parameters = std::to_array<Parameter>({
    {"all", Type::flag, "", "finished ones too"},
    {"status", Type::text, "STATUS", "only those that are open, claimed, accepted, ..."},
    {"owner", Type::text, "NAME", "only this actor's"},
    {"label", Type::text, "LABEL", "only those with this label"},
    {"parent", Type::count, "ID", "only the parts of this task"},
    only_run_parameter,
    only_no_run_parameter,
});

Result run_task_list(Context& context, const Arguments& arguments) {
  const board::Status status =
      choice_of(arguments, "status", board::status_names, board::Status::open);
  const std::optional<std::string> run = only_run(arguments);
  const std::string label = arguments.text("label");
  const db::Transaction snapshot = context.board_store().db().snapshot();
  std::vector<board::Task> tasks =
      board::tasks_in(context.board().store(), context.board().scope(),
                      arguments.has("all") || status >= board::Status::accepted);
  std::erase_if(tasks, [&](const board::Task& task) {
    return (arguments.has("status") && task.status != status) || (run && task.run != *run) ||
           (arguments.has("owner") && task.owner != arguments.text("owner")) ||
           (arguments.has("parent") && task.parent != arguments.count("parent")) ||
           (!label.empty() && std::ranges::find(task.labels, label) == task.labels.end());
  });
  TaskList list;
  list.tasks.reserve(tasks.size());
  for (board::Task& task : tasks)
    list.tasks.push_back(board::line_of(context.board(), std::move(task)));
  return list;
}

}  // namespace

constinit const Operation task_add_operation{
    .name = "task add",
    .summary = "Add a task, which you then lead",
    .examples =
        "task add \"Bound the pool\" --verify \"make test\"\ntask add \"Release 1.2\" --after 1 "
        "--priority 1",
    .parameters = task_add_parameters,
    .frontends = Frontends::all_to_write,
    .run = run_task_add};

constinit const Operation task_list_operation{.name = "task list",
                                              .summary = "List all tasks at once, the oldest first",
                                              .examples = "task list\ntask list --all --label bug",
                                              .parameters = task_list_parameters,
                                              .frontends = Frontends::all,
                                              .run = run_task_list};

constinit const Operation task_show_operation{
    .name = "task show",
    .summary = "Show a task with its blockers, facts, receipt and history",
    .examples = "task show 42",
    .parameters = task_show_parameters,
    .frontends = Frontends::all,
    .run = run_task_show};

constinit const Operation task_edit_operation{
    .name = "task edit",
    .summary = "Change a pending task that you lead",
    .examples = "task edit 42 --priority 0 --after 40\ntask edit 42 --verify ''",
    .parameters = task_edit_parameters,
    .frontends = Frontends::all_to_write,
    .run = run_task_edit};

}  // namespace annals::api
