// `annals task verify`: runs a task's command or its affected tests, and records a receipt.
#include "ops/tasks/verify.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "board/links.hpp"
#include "impact/run/run.hpp"
#include "ops/board/arguments.hpp"
#include "ops/core/operation.hpp"
#include "ops/tasks/approval.hpp"
#include "verify/verify.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t usual_verify_limit_ms = 10 * minute_ms;

constexpr auto verify_parameters = parameters_of<VerifyArguments>(
    task_id_parameter, verify_command_parameter, verify_time_limit_parameter);

// A command must not run under this actor's permissions unseen. The name of whoever set it proves
// nothing: other machines have the same users, and any caller can give any name.
void require_consent(Context& context, const VerifyArguments& arguments, const board::Task& task,
                     const board::Actor& actor) {
  const std::string repeated =
      fmt::format("annals task verify {} --command {}", task.id, shell_quoted(task.verify));
  if (arguments.command && *arguments.command != task.verify) {
    throw Error(ErrorCode::bad_input,
                fmt::format("that is not the verify command of task {}", task.id), repeated);
  }
  if (is_approved(context, task, actor)) return;
  if (!arguments.command) {
    // With --yes the command is not shown, so that holds only for this once.
    if (context.caller.options().yes) return;
    if (!context.caller.client().ask) {
      throw Error(ErrorCode::refused,
                  fmt::format("{} set the verify command of task {}, and you have not approved it "
                              "on this machine; read it, and repeat it to run it",
                              task.verify_by, task.id),
                  repeated);
    }
    context.caller.confirm(fmt::format("Run this command, which {} set?\n{}\n", task.verify_by,
                                       shell_quoted(task.verify)));
  }
  approve_command(context, task, actor);
}

// For a task without a command.
void require_tests_that_judge(const board::Task& task, const verify::Reach& reach) {
  const std::string set_command = fmt::format(
      "its lead can set one: annals task edit {} --verify COMMAND, or accept it untested with "
      "--waive REASON",
      task.id);
  if (!reach.plan.unjudged.empty() && reach.command.empty()) {
    throw Error(ErrorCode::bad_input,
                fmt::format("task {} has no verify command, and {}", task.id,
                            impact::describe_unjudged(reach.plan)),
                set_command + "; impact.command in annals.toml sets one for all tasks");
  }
  const bool changes_no_code = !reach.plan.changed.empty() && !reach.has_code_to_test();
  if (!reach.plan.has_runner && reach.command.empty() && !changes_no_code) {
    throw Error(
        ErrorCode::bad_input,
        fmt::format("task {} has no verify command, and no test runner was found here", task.id),
        set_command);
  }
  if (reach.changes_settings) {
    throw Error(
        ErrorCode::refused,
        fmt::format("annals.toml, which chooses the tests, has changed since task {} was claimed",
                    task.id),
        "its lead can set a verify command, or accept it with --waive");
  }
}

}  // namespace

TaskAnswer run_verify(Context& context, const VerifyArguments& arguments) {
  board::Board& board = context.stores.board();
  const board::Actor actor = actor_of(context);
  const board::Task task = board.task(row_id(arguments.id));
  board.require_verifiable(task, actor);
  if (context.caller.options().all_workspaces || context.caller.options().demo) {
    throw Error(ErrorCode::usage, "a task is verified in a worktree of its own project",
                "run this there, or pass --workspace DIR");
  }
  // Before a long run, whose receipt could not be kept.
  board.store().db().require_writable();
  if (!task.verify.empty() || arguments.command) require_consent(context, arguments, task, actor);
  if (!task.worktree.empty() && task.worktree != context.caller.checkout() &&
      is_folder(task.worktree)) {
    context.caller.warn(fmt::format(
        "task {} was submitted in another worktree; unless that work is here too, use: {}", task.id,
        board::how_to_verify(task, context.caller.checkout())));
  }
  const std::string baseline = board::baseline_of(board.store(), task.id);
  const verify::Reach reach = task.verify.empty()
                                  ? verify::reach_since(context.caller.worktree(), baseline)
                                  : verify::Reach();
  if (task.verify.empty()) require_tests_that_judge(task, reach);
  if (reach.plan.changed.empty() && reach.changed_before > 0)
    context.caller.warn(
        fmt::format("nothing has changed since the task was claimed; to test the {} from before "
                    "that, run annals affected --run",
                    counted(reach.changed_before, "changed file")));

  const verify::Verification verification{
      .worktree = context.caller.checkout(),
      .store = context.caller.store_folder(),
      .environment = context.caller.client().environment,
      .time_limit_ms = arguments.time_limit ? arguments.time_limit->ms : usual_verify_limit_ms,
      .stop = context.caller.stop(),
      .reach = reach};
  const board::Receipt receipt =
      verify::run_verify_command(task, verification, board.surroundings().redactor);
  const board::Task verified = board.add_receipt(receipt, actor, reach.plan.changed);
  // A pass proves nothing about files that changed while it ran.
  const bool holds = receipt.passed() && receipt.changed.empty();
  TaskAnswer answer = answer_with(context, verified, holds ? "Verified" : "Could not verify");
  answer.detail.receipt = board::load_receipt(board.store(), verified.receipt);
  answer.has_failed = !holds;
  return answer;
}

extern constinit const Operation task_verify_operation{
    .name = "task verify",
    .summary = "Run a task's verify command or its affected tests, and record the result",
    .examples = "task verify 42\ntask verify 42 --command \"make test\" --time-limit 30m",
    .handler = handler<run_verify, verify_parameters>,
};

}  // namespace annals::ops
