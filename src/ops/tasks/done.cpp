// `annals task done`: the steps that finish a task, in one command. Each is the board's own, so
// the gate is the same.
#include <fmt/core.h>

#include "base/error.hpp"
#include "board/authority.hpp"
#include "board/links.hpp"
#include "ops/board/arguments.hpp"
#include "ops/core/operation.hpp"
#include "ops/tasks/verify.hpp"

namespace annals::ops {
namespace {

struct DoneArguments : VerifyArguments {
  std::optional<std::string> fact;
  std::optional<std::string> waive;
};

constexpr auto done_parameters = parameters_of<DoneArguments>(
    task_id_parameter,
    option<&DoneArguments::fact>("fact", "TEXT", "what shows that it works, if no test does"),
    option<&DoneArguments::waive>("waive", "REASON",
                                  "skip the evidence and tests; REASON is recorded"),
    verify_command_parameter, verify_time_limit_parameter);

bool needs_receipt(board::Board& board, const board::Task& task) {
  if (!task.verify.empty()) return true;
  if (task.status == board::Status::submitted && board::had_code(board.store(), task.id))
    return true;
  const board::Surroundings& around = board.surroundings();
  return around.has_code_to_test &&
         around.has_code_to_test(around.worktree, board::baseline_of(board.store(), task.id));
}

// The board's own hint names `fact add`, but this command can take the fact itself.
board::Task accept_or_ask_for_fact(board::Board& board, const board::Task& task,
                                   const DoneArguments& arguments, const board::Actor& actor) try {
  return board.accept(task.id, arguments.waive, actor);
} catch (const Error& error) {
  const bool lacks_fact = error.code() == ErrorCode::evidence_missing && task.verify.empty() &&
                          board.task(task.id).evidence == 0;
  if (!lacks_fact) throw;
  throw Error(error.code(), error.what(),
              fmt::format("give a fact as evidence: annals task done {} --fact \"what shows that "
                          "it works\"; or go without by adding --waive REASON, which is recorded",
                          task.id));
}

TaskAnswer run_done(Context& context, const DoneArguments& arguments) {
  board::Board& board = context.stores.board();
  const board::Actor actor = actor_of(context);
  const board::Task task = board.task(row_id(arguments.id));
  // Whoever could not accept it must not run or change anything.
  board::require_lead(task, actor, "accepted");
  board::require_pending(task, "finished");
  const bool is_submitted = task.status == board::Status::submitted;
  if (!is_submitted && !task.owner.empty() && task.owner != actor.name)
    board.claim(task.id, actor);  // Refuses, and says how to take it over.

  // A first claim leaves the changes made so far out of the task. So the tests run before any, and
  // an open task, which can be submitted as it is, gets none.
  std::optional<board::Receipt> receipt;
  if (!arguments.waive && (arguments.command || needs_receipt(board, task))) {
    TaskAnswer verified = run_verify(context, arguments);
    if (verified.has_failed) return verified;
    receipt = std::move(verified.detail.receipt);
  }
  if (task.status == board::Status::rejected) board.claim(task.id, actor);
  if (arguments.fact)
    board.add_fact({.task = task.id, .run = run_of(context, {}), .text = *arguments.fact}, actor);
  if (!is_submitted) board.submit(task.id, "", actor);
  TaskAnswer answer =
      answer_with(context, accept_or_ask_for_fact(board, task, arguments, actor), "Accepted");
  answer.detail.receipt = std::move(receipt);
  return answer;
}

}  // namespace

extern constinit const Operation task_done_operation{
    .name = "task done",
    .summary = "Verify, submit and accept a task that you lead",
    .examples = "task done 42\ntask done 42 --fact \"the page loads in Safari\"",
    .handler = handler<run_done, done_parameters>,
};

}  // namespace annals::ops
