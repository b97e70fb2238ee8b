// The steps of a task's life.
#include <array>

#include "api/board_arguments.hpp"
#include "board/links.hpp"
#include "impact/core/run.hpp"
#include "verify/verify.hpp"

namespace annals::api {
namespace {

constexpr std::int64_t usual_verify_limit_ms = 10 * minute_ms;

constexpr std::array plain_step_parameters{task_id_parameter};

constexpr auto claim_parameters = std::to_array<Parameter>({
    {"id", Type::count, "ID", "the task's number", Use::optional},
    {"next", Type::flag, "", "the first task that is ready"},
    {"take-over", Type::flag, "", "from an owner who has gone"},
    only_run_parameter,
    only_no_run_parameter,
});

Result run_claim(Context& context, const Arguments& arguments) {
  if (arguments.has("id") == arguments.has("next"))
    throw Error(ErrorCode::usage, "name a task, or say --next");
  arguments.require_not_both("next", "take-over");
  board::Board& board = context.board();
  const board::Actor actor = actor_of(context, arguments);
  if (arguments.has("next"))
    return answer_with(context, board.claim_next(only_run(arguments), actor), "Claimed");
  const board::TaskId id = id_in(arguments, "id");
  return answer_with(
      context,
      arguments.has("take-over") ? board.take_over_claim(id, actor) : board.claim(id, actor),
      "Claimed");
}

Result run_release(Context& context, const Arguments& arguments) {
  return answer_with(context,
                     context.board().release(id_in(arguments, "id"), actor_of(context, arguments)),
                     "Released");
}

Result run_lead(Context& context, const Arguments& arguments) {
  return answer_with(
      context, context.board().take_over_lead(id_in(arguments, "id"), actor_of(context, arguments)),
      "You lead");
}

constexpr Parameter to_parameter{"to", Type::text, "NAME", "who takes it on"};
constexpr Parameter handoff_note_parameter{"note", Type::text, "TEXT",
                                           "what the next one should know"};

std::string required_flag(const Arguments& arguments, const char* name) {
  if (!arguments.has(name)) throw Error(ErrorCode::usage, fmt::format("--{} is missing", name));
  return arguments.text(name);
}

constexpr std::array reassign_parameters{task_id_parameter, to_parameter, handoff_note_parameter};

Result run_reassign(Context& context, const Arguments& arguments) {
  return answer_with(
      context,
      context.board().reassign(id_in(arguments, "id"), required_flag(arguments, "to"),
                               arguments.text("note"), actor_of(context, arguments)),
      "Reassigned");
}

constexpr std::array handoff_parameters{task_id_parameter, to_parameter, handoff_note_parameter,
                                        run_parameter, no_run_parameter};

Result run_handoff(Context& context, const Arguments& arguments) {
  return context.board().hand_off(id_in(arguments, "id"), required_flag(arguments, "to"),
                                  required_flag(arguments, "note"), run_of(context, arguments),
                                  actor_of(context, arguments));
}

constexpr std::array submit_parameters{task_id_parameter, handoff_note_parameter};

Result run_submit(Context& context, const Arguments& arguments) {
  const board::Task task = context.board().submit(id_in(arguments, "id"), arguments.text("note"),
                                                  actor_of(context, arguments));
  if (task.open_blockers > 0) {
    context.caller().warn(fmt::format("task {} has {}, and cannot be accepted yet", task.id,
                                      counted(task.open_blockers, "open blocker")));
  }
  return answer_with(context, task, "Submitted");
}

constexpr auto accept_parameters = std::to_array<Parameter>({
    task_id_parameter,
    {"waive", Type::text, "REASON", "go without evidence or a receipt; this is recorded"},
});

Result run_accept(Context& context, const Arguments& arguments) {
  const auto waiver =
      arguments.has("waive") ? std::optional(arguments.text("waive")) : std::nullopt;
  return answer_with(
      context, context.board().accept(id_in(arguments, "id"), waiver, actor_of(context, arguments)),
      "Accepted");
}

constexpr auto reason_parameters =
    std::to_array<Parameter>({task_id_parameter, {"reason", Type::text, "TEXT", "why"}});

Result run_reject(Context& context, const Arguments& arguments) {
  return answer_with(
      context,
      context.board().reject(id_in(arguments, "id"), required_flag(arguments, "reason"),
                             actor_of(context, arguments)),
      "Rejected");
}

Result run_cancel(Context& context, const Arguments& arguments) {
  return answer_with(context,
                     context.board().cancel(id_in(arguments, "id"), arguments.text("reason"),
                                            actor_of(context, arguments)),
                     "Cancelled");
}

constexpr auto verify_parameters = std::to_array<Parameter>({
    task_id_parameter,
    {"command", Type::text, "COMMAND", "the task's command, repeated, unless you set it here"},
    {"time-limit", Type::duration, "TIME", "stop it after this long (default 10m)"},

});

// A command must not run under this actor's permissions unseen. The name of whoever set it proves
// nothing: other machines have the same users, and any caller can give any name.
void require_consent(Context& context, const Arguments& arguments, const board::Task& task,
                     const board::Actor& actor) {
  const std::string repeated =
      fmt::format("annals task verify {} --command {}", task.id, shell_quoted(task.verify));
  if (arguments.has("command") && arguments.text("command") != task.verify) {
    throw Error(ErrorCode::bad_input,
                fmt::format("that is not the verify command of task {}", task.id), repeated);
  }
  if (is_approved(context, task, actor)) return;
  if (!arguments.has("command")) {
    // With --yes the command is not shown, so that holds only for this once.
    if (arguments.has("yes")) return;
    if (!context.caller().ask) {
      throw Error(ErrorCode::refused,
                  fmt::format("{} set the verify command of task {}, and you have not approved it "
                              "on this machine; read it, and repeat it to run it",
                              task.verify_by, task.id),
                  repeated);
    }
    context.confirm(fmt::format("Run this command, which {} set?\n{}\n", task.verify_by,
                                shell_quoted(task.verify)));
  }
  approve_command(context, task, actor);
}

// For a task without a command.
void require_tests_that_judge(const board::Task& task, const verify::Reach& reach) {
  const std::string set_command =
      fmt::format("its lead can set one: annals task edit {} --verify COMMAND", task.id);
  if (!reach.plan.unjudged.empty() && reach.command.empty()) {
    throw Error(ErrorCode::bad_input,
                fmt::format("task {} has no verify command, and {}", task.id,
                            impact::describe_unjudged(reach.plan)),
                set_command + "; impact.command in annals.toml sets one for all tasks");
  }
  const bool changes_no_code = !reach.plan.changed.empty() && !reach.has_code_to_test();
  if (!reach.has_runner && reach.command.empty() && !changes_no_code) {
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

Result run_verify(Context& context, const Arguments& arguments) {
  board::Board& board = context.board();
  const board::Actor actor = actor_of(context, arguments);
  const board::Task task = board.task(id_in(arguments, "id"));
  board.require_verifiable(task, actor);
  if (arguments.has("all-workspaces") || arguments.has("demo")) {
    throw Error(ErrorCode::usage, "a task is verified in a worktree of its own project",
                "run this there, or pass --workspace DIR");
  }
  board.store().db().require_writable();
  if (!task.verify.empty() || arguments.has("command"))
    require_consent(context, arguments, task, actor);
  if (!task.worktree.empty() && task.worktree != context.checkout() && is_folder(task.worktree)) {
    context.caller().warn(fmt::format(
        "task {} was submitted in another worktree; unless that work is here too, use: {}", task.id,
        board::how_to_verify(task, context.checkout())));
  }
  const std::string baseline = board::baseline_of(board.store(), task.id);
  const verify::Reach reach =
      task.verify.empty() ? verify::reach_since(context.worktree(), baseline) : verify::Reach();
  if (task.verify.empty()) require_tests_that_judge(task, reach);
  if (reach.plan.changed.empty() && reach.changed_before > 0)
    context.caller().warn(fmt::format(
        "nothing has changed since the claim; annals affected --run tests the {} from before it",
        counted(reach.changed_before, "changed file")));
  const board::Receipt receipt = verify::run_verify_command(
      task,
      {context.checkout(), context.store_folder(), context.caller().environment,
       arguments.duration_ms("time-limit").value_or(usual_verify_limit_ms), context.stop(), reach},
      board.surroundings().redactor);
  const board::Task verified = board.add_receipt(receipt, actor, reach.plan.changed);
  const bool holds = receipt.passed() && receipt.changed.empty();
  TaskAnswer answer = answer_with(context, verified, holds ? "Verified" : "Could not verify");
  answer.detail.receipt = board::load_receipt(board.store(), verified.receipt);
  answer.has_failed = !holds;
  return answer;
}

}  // namespace

constinit const Operation task_claim_operation{
    .name = "task claim",
    .summary = "Take a task; of several who try, one wins",
    .examples = "task claim --next\ntask claim 42\ntask claim 42 --take-over",
    .parameters = claim_parameters,
    .frontends = Frontends::all_to_write,
    .run = run_claim};

constinit const Operation task_release_operation{.name = "task release",
                                                 .summary = "Give a task back",
                                                 .examples = "task release 42",
                                                 .parameters = plain_step_parameters,
                                                 .frontends = Frontends::all_to_write,
                                                 .run = run_release};

constinit const Operation task_reassign_operation{
    .name = "task reassign",
    .summary = "Give a task to someone else",
    .examples = "task reassign 42 --to reviewer --note \"only the docs are left\"",
    .parameters = reassign_parameters,
    .frontends = Frontends::all_to_write,
    .run = run_reassign};

constinit const Operation task_handoff_operation{
    .name = "task handoff",
    .summary = "Leave a note for someone; the owner stays",
    .examples = "task handoff 42 --to reviewer --note \"start with pool.py\"",
    .parameters = handoff_parameters,
    .frontends = Frontends::all_to_write,
    .run = run_handoff};

constinit const Operation task_verify_operation{
    .name = "task verify",
    .summary = "Run a task's verify command or its affected tests, for a receipt",
    .examples = "task verify 42\ntask verify 42 --command \"make test\" --time-limit 30m",
    .parameters = verify_parameters,
    .run = run_verify};

constinit const Operation task_submit_operation{
    .name = "task submit",
    .summary = "Say that a task is done, for its lead to judge",
    .examples = "task submit 42",
    .parameters = submit_parameters,
    .frontends = Frontends::all_to_write,
    .run = run_submit};

constinit const Operation task_accept_operation{
    .name = "task accept",
    .summary = "Finish a submitted task that has evidence and no blocker",
    .examples = "task accept 42\ntask accept 42 --waive \"docs only\"",
    .parameters = accept_parameters,
    .frontends = Frontends::all_to_write,
    .run = run_accept};

constinit const Operation task_reject_operation{
    .name = "task reject",
    .summary = "Send a task back, or reopen it",
    .examples = "task reject 42 --reason \"fails under load\"",
    .parameters = reason_parameters,
    .frontends = Frontends::all_to_write,
    .run = run_reject};

constinit const Operation task_cancel_operation{
    .name = "task cancel",
    .summary = "Drop a pending task",
    .examples = "task cancel 42 --reason \"superseded by 43\"",
    .parameters = reason_parameters,
    .frontends = Frontends::all_to_write,
    .run = run_cancel};

constinit const Operation task_lead_operation{
    .name = "task lead",
    .summary = "Take the lead of a task whose lead has gone",
    .examples = "task lead 42",
    .parameters = plain_step_parameters,
    .frontends = Frontends::all_to_write,
    .run = run_lead};

}  // namespace annals::api
