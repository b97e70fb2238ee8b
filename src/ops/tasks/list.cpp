// `annals task list`
#include <fmt/core.h>

#include <algorithm>

#include "ops/board/arguments.hpp"
#include "ops/board/rows.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {
namespace {

struct TaskListArguments : RunArguments {
  bool all = false;
  std::optional<std::string> status;
  std::optional<std::string> owner;
  std::string label;
  std::optional<std::int64_t> parent;
};

constexpr auto task_list_parameters = parameters_of<TaskListArguments>(
    flag<&TaskListArguments::all>("all", "finished ones too"),
    option<&TaskListArguments::status>("status", "STATUS",
                                       "only those that are open, claimed, accepted, ..."),
    option<&TaskListArguments::owner>("owner", "NAME", "only this actor's"),
    option<&TaskListArguments::label>("label", "LABEL", "only those with this label"),
    option<&TaskListArguments::parent>("parent", "ID", "only the parts of this task"),
    only_run_parameter, only_no_run_parameter);

struct TaskList {
  std::vector<board::TaskLine> tasks;

  static constexpr bool stays_whole = true;
};

TaskList run_task_list(Context& context, const TaskListArguments& arguments) {
  const board::Status status =
      choice_of(arguments.status, "status", board::status_names, board::Status::open);
  const std::optional<std::string> run = only_run(arguments);
  const std::string label = arguments.label;
  const db::Transaction snapshot = context.stores.board_store().db().snapshot();
  const bool wants_finished = arguments.all || status >= board::Status::accepted;
  std::vector<board::Task> tasks = board::tasks_in(context.stores.board().store(),
                                                   context.stores.board().scope(), wants_finished);
  std::erase_if(tasks, [&](const board::Task& task) {
    return (arguments.status && task.status != status) || (run && task.run != *run) ||
           (arguments.owner && task.owner != arguments.owner) ||
           (arguments.parent && task.parent != arguments.parent) ||
           (!label.empty() && std::ranges::find(task.labels, label) == task.labels.end());
  });
  TaskList list;
  list.tasks.reserve(tasks.size());
  for (board::Task& task : tasks)
    list.tasks.push_back(board::line_of(context.stores.board(), std::move(task)));
  return list;
}

Json to_json(const TaskList& list) { return {{"tasks", json_array(list.tasks, task_line_json)}}; }

TextOutput to_text(const TaskList& list, const Style& style) {
  if (list.tasks.empty())
    return {.notes = fmt::format("No task matches. {} task add TITLE adds one.\n", style.program)};
  std::vector<Cells> rows;
  rows.reserve(list.tasks.size());
  for (const board::TaskLine& line : list.tasks) rows.push_back(cells_of(line));
  return {table_of(board::List::tasks, std::move(rows), style)};
}

}  // namespace

extern constinit const Operation task_list_operation{
    .name = "task list",
    .summary = "List all tasks at once, the oldest first",
    .examples = "task list\ntask list --all --label bug",
    .frontends = Frontends::all,
    .handler = handler<run_task_list, task_list_parameters>,
};

}  // namespace annals::ops
