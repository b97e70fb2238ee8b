// The steps of a task's life. Their rules are in board::Board.
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "ops/board/arguments.hpp"
#include "ops/board/rows.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "ops/tasks/task.hpp"

namespace annals::ops {
namespace {

struct ClaimArguments : RunArguments {
  std::optional<std::int64_t> id;
  bool next = false;
  bool take_over = false;
};

constexpr auto claim_parameters = parameters_of<ClaimArguments>(
    positional<&ClaimArguments::id>("id", "ID", "the task's number", Use::optional),
    flag<&ClaimArguments::next>("next", "take the most urgent task that is ready"),
    flag<&ClaimArguments::take_over>("take-over", "take it from an owner who is no longer active"),
    only_run_parameter, only_no_run_parameter);

TaskAnswer run_claim(Context& context, const ClaimArguments& arguments) {
  if (arguments.id.has_value() == arguments.next)
    throw Error(ErrorCode::usage, "name a task, or say --next");
  if (arguments.next && arguments.take_over) throw conflicting_flags("next", "take-over");
  board::Board& board = context.stores.board();
  const board::Actor actor = actor_of(context);
  if (arguments.next)
    return answer_with(context, board.claim_next(only_run(arguments), actor), "Claimed");
  const board::TaskId id = row_id(arguments.id);
  return answer_with(
      context, arguments.take_over ? board.take_over_claim(id, actor) : board.claim(id, actor),
      "Claimed");
}

TaskAnswer run_release(Context& context, const TaskArguments& arguments) {
  return answer_with(
      context, context.stores.board().release(row_id(arguments.id), actor_of(context)), "Released");
}

TaskAnswer run_lead(Context& context, const TaskArguments& arguments) {
  return answer_with(context,
                     context.stores.board().take_over_lead(row_id(arguments.id), actor_of(context)),
                     "You lead");
}

template <auto member>
constexpr auto to_parameter = option<member>("to", "NAME", "who takes it on");

template <auto member>
constexpr auto handoff_note_parameter =
    option<member>("note", "TEXT", "what the next one should know");

struct ReassignArguments : TaskArguments {
  std::optional<std::string> to;
  std::string note;
};

constexpr auto reassign_parameters =
    parameters_of<ReassignArguments>(task_id_parameter, to_parameter<&ReassignArguments::to>,
                                     handoff_note_parameter<&ReassignArguments::note>);

TaskAnswer run_reassign(Context& context, const ReassignArguments& arguments) {
  return answer_with(
      context,
      context.stores.board().reassign(row_id(arguments.id), required_option(arguments.to, "to"),
                                      arguments.note, actor_of(context)),
      "Reassigned");
}

struct HandoffArguments : TaskArguments, RunArguments {
  std::optional<std::string> to;
  std::optional<std::string> note;
};

constexpr auto handoff_parameters = parameters_of<HandoffArguments>(
    task_id_parameter, to_parameter<&HandoffArguments::to>,
    handoff_note_parameter<&HandoffArguments::note>, run_parameter, no_run_parameter);

struct HandoffAnswer {
  board::Handoff handoff;

  static constexpr bool is_fenced = false;  // Its text leaves the note out.
};

HandoffAnswer run_handoff(Context& context, const HandoffArguments& arguments) {
  return {.handoff = context.stores.board().hand_off(
              row_id(arguments.id), required_option(arguments.to, "to"),
              required_option(arguments.note, "note"), run_of(context, arguments),
              actor_of(context))};
}

Json to_json(const HandoffAnswer& answer) { return {{"handoff", handoff_json(answer.handoff)}}; }

TextOutput to_text(const HandoffAnswer& answer, const Style& /*style*/) {
  const board::Handoff& handoff = answer.handoff;
  return {fmt::format("Left a note on task {} for {}.\n", handoff.task, safe_line(handoff.to))};
}

struct SubmitArguments : TaskArguments {
  std::string note;
};

constexpr auto submit_parameters = parameters_of<SubmitArguments>(
    task_id_parameter, handoff_note_parameter<&SubmitArguments::note>);

TaskAnswer run_submit(Context& context, const SubmitArguments& arguments) {
  const board::Task task =
      context.stores.board().submit(row_id(arguments.id), arguments.note, actor_of(context));
  if (task.open_blockers > 0) {
    context.caller.warn(fmt::format("task {} has {}, and cannot be accepted yet", task.id,
                                    counted(task.open_blockers, "open blocker")));
  }
  return answer_with(context, task, "Submitted");
}

struct AcceptArguments : TaskArguments {
  std::optional<std::string> waive;
};

constexpr auto accept_parameters = parameters_of<AcceptArguments>(
    task_id_parameter, option<&AcceptArguments::waive>(
                           "waive", "REASON", "skip the evidence and tests; REASON is recorded"));

TaskAnswer run_accept(Context& context, const AcceptArguments& arguments) {
  return answer_with(
      context,
      context.stores.board().accept(row_id(arguments.id), arguments.waive, actor_of(context)),
      "Accepted");
}

struct ReasonArguments : TaskArguments {
  std::optional<std::string> reason;
};

constexpr auto reason_parameters = parameters_of<ReasonArguments>(
    task_id_parameter, option<&ReasonArguments::reason>("reason", "TEXT", "why"));

TaskAnswer run_reject(Context& context, const ReasonArguments& arguments) {
  return answer_with(
      context,
      context.stores.board().reject(row_id(arguments.id),
                                    required_option(arguments.reason, "reason"), actor_of(context)),
      "Rejected");
}

TaskAnswer run_cancel(Context& context, const ReasonArguments& arguments) {
  return answer_with(context,
                     context.stores.board().cancel(
                         row_id(arguments.id), arguments.reason.value_or(""), actor_of(context)),
                     "Cancelled");
}

}  // namespace

extern constinit const Operation task_claim_operation{
    .name = "task claim",
    .summary = "Take a task; if several try at once, only one gets it",
    .examples = "task claim --next\ntask claim 42\ntask claim 42 --take-over",
    .frontends = Frontends::all_to_write,
    .handler = handler<run_claim, claim_parameters>,
};

extern constinit const Operation task_release_operation{
    .name = "task release",
    .summary = "Give a task back",
    .examples = "task release 42",
    .frontends = Frontends::all_to_write,
    .handler = handler<run_release, task_id_parameters>,
};

extern constinit const Operation task_lead_operation{
    .name = "task lead",
    .summary = "Take the lead of a task whose lead has gone",
    .examples = "task lead 42",
    .frontends = Frontends::all_to_write,
    .handler = handler<run_lead, task_id_parameters>,
};

extern constinit const Operation task_reassign_operation{
    .name = "task reassign",
    .summary = "Give a task to someone else",
    .examples = "task reassign 42 --to reviewer --note \"only the docs are left\"",
    .frontends = Frontends::all_to_write,
    .handler = handler<run_reassign, reassign_parameters>,
};

extern constinit const Operation task_handoff_operation{
    .name = "task handoff",
    .summary = "Leave a note for someone; the owner stays",
    .examples = "task handoff 42 --to reviewer --note \"start with pool.py\"",
    .frontends = Frontends::all_to_write,
    .handler = handler<run_handoff, handoff_parameters>,
};

extern constinit const Operation task_submit_operation{
    .name = "task submit",
    .summary = "Say that a task is done, for its lead to judge",
    .examples = "task submit 42",
    .frontends = Frontends::all_to_write,
    .handler = handler<run_submit, submit_parameters>,
};

extern constinit const Operation task_accept_operation{
    .name = "task accept",
    .summary = "Finish a submitted task that has evidence and no blocker",
    .examples = "task accept 42\ntask accept 42 --waive \"docs only\"",
    .frontends = Frontends::all_to_write,
    .handler = handler<run_accept, accept_parameters>,
};

extern constinit const Operation task_reject_operation{
    .name = "task reject",
    .summary = "Send a task back, or reopen it",
    .examples = "task reject 42 --reason \"fails under load\"",
    .frontends = Frontends::all_to_write,
    .handler = handler<run_reject, reason_parameters>,
};

extern constinit const Operation task_cancel_operation{
    .name = "task cancel",
    .summary = "Drop a pending task",
    .examples = "task cancel 42 --reason \"superseded by 43\"",
    .frontends = Frontends::all_to_write,
    .handler = handler<run_cancel, reason_parameters>,
};

}  // namespace annals::ops
