// Submitting, accepting, rejecting and cancelling a task, and the checks that acceptance must pass.
#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "board/authority.hpp"
#include "board/board.hpp"
#include "board/links.hpp"
#include "board/pages.hpp"

namespace annals::board {

void Board::require_predecessors_finished(const Task& task, std::string_view action) {
  const std::vector<TaskId> waiting_for = unfinished_predecessors_of(*store_, task.id);
  if (waiting_for.empty()) return;
  const Task first = load_task(*store_, waiting_for.front());
  // The title of a task in another workspace is not shown.
  if (!scope_.holds(first.board)) {
    throw Error(
        ErrorCode::blocked,
        fmt::format("task {} cannot be {}: it comes after task {}", task.id, action, first.id),
        "that must be finished first");
  }
  throw Error(
      ErrorCode::blocked,
      fmt::format("task {} cannot be {}: it comes after task {} (\"{}\"), which is {}", task.id,
                  action, first.id, one_line(first.title, 80), name_of(first.status)),
      fmt::format("finish that first: annals task show {}", first.id));
}

void Board::require_no_open_blockers(const Task& task) {
  const std::vector<Place> newest =
      members_after(*store_, scope_, {.list = List::blockers, .task = task.id}, {}, 1);
  if (newest.empty()) return;
  const Fact blocker = load_fact(*store_, newest.front().id);
  throw Error(
      ErrorCode::blocked,
      fmt::format(
          "task {} cannot be accepted: blocker {} is open (\"{}\"){}", task.id, blocker.id,
          one_line(blocker.text, 80),
          task.open_blockers > 1 ? fmt::format(", and {} more", task.open_blockers - 1) : ""),
      how_to_resolve(blocker));
}

// A task needs a current fact as evidence or, if it has a verify command or code to test, a passing
// receipt for the worktree's present content. `checked` is the task as it was read before the
// transaction, and `tree_hash` is the present hash of the worktree that its receipt names.
void Board::require_evidence(const Task& task, const Task& checked, const std::string& tree_hash,
                             bool needs_tests) {
  const auto refusal = [&task](ErrorCode code, std::string_view cause, std::string_view step) {
    return Error(code, fmt::format("task {} cannot be accepted: {}", task.id, cause),
                 fmt::format("{}; or accept it with --waive REASON, which is recorded", step));
  };
  // Facts decide when there is no verify command and no test to run: a run of no tests proves
  // nothing.
  const bool goes_by_facts =
      task.verify.empty() &&
      (!needs_tests || (task.receipt != 0 && load_receipt(*store_, task.receipt).tests.empty()));
  if (goes_by_facts && task.evidence == 0) {
    throw refusal(
        ErrorCode::evidence_missing,
        task.facts == 0 ? "it has no evidence" : "none of its facts counts as current evidence",
        fmt::format("annals fact add \"what shows that it works\" --task {}", task.id));
  }
  if (task.verify.empty() && !needs_tests) return;
  const char* check = task.verify.empty() ? "its affected tests have" : "its verify command has";
  const std::string verify = how_to_verify(task, surroundings_.worktree);
  if (task.receipt == 0) {
    const std::string other_code = fmt::format(
        ", after annals task edit {} --verify COMMAND if Annals cannot test this code", task.id);
    throw refusal(ErrorCode::evidence_missing, fmt::format("{} not been run", check),
                  task.verify.empty() ? verify + other_code : verify);
  }
  const Receipt receipt = load_receipt(*store_, task.receipt);
  if (!receipt.passed())
    throw refusal(ErrorCode::evidence_missing,
                  task.verify.empty() ? "its affected tests failed when they were last run"
                                      : "its verify command failed when it was last run",
                  "mend that, then " + verify);
  // A receipt that came after the tree was hashed cannot be judged by that hash.
  const std::string present = task.receipt == checked.receipt ? tree_hash : "unknown";
  if (const std::optional<Staleness> stale = staleness_of(task, receipt, present))
    throw refusal(ErrorCode::stale_receipt, stale->cause, stale->step);
}

std::optional<Board::Staleness> Board::staleness_of(const Task& task, const Receipt& receipt,
                                                    const std::string& tree_hash) {
  const std::string verify = how_to_verify(task, surroundings_.worktree);
  // No test and no changed file: the run cannot have seen the code that was submitted.
  if (task.verify.empty() && receipt.tests.empty() && files_of(*store_, task.id).empty())
    return Staleness{fmt::format("it was verified in {}, which does not have the task's changes",
                                 receipt.worktree),
                     fmt::format("annals task verify {}, where the work is", task.id)};
  if (!receipt.changed.empty())
    return Staleness{fmt::format("{} changed while it was verified", receipt.changed), verify};
  if (tree_hash.empty())
    return Staleness{fmt::format("{}, where it was verified, is gone", receipt.worktree),
                     fmt::format("annals task verify {}, where the work is now", task.id)};
  if (tree_hash == receipt.tree_hash) return std::nullopt;
  return Staleness{fmt::format("{} has changed since it was verified", receipt.worktree), verify};
}

std::string Board::why_stale(const Task& task, const Receipt& receipt) {
  if (task.is_finished() || !receipt.passed()) return {};
  return staleness_of(task, receipt, hash_of_verified_tree(receipt)).value_or(Staleness()).cause;
}

// A worktree on another machine cannot be read, but one here with the same content is as good.
std::string Board::hash_of_verified_tree(const Receipt& receipt) const {
  std::string hash = surroundings_.tree_hash(receipt.worktree);
  const bool is_here_too = hash.empty() && store_->db().server() != nullptr &&
                           surroundings_.tree_hash(surroundings_.worktree) == receipt.tree_hash;
  return is_here_too ? receipt.tree_hash : hash;
}

bool Board::has_code_to_test(const Task& task, const std::string& worktree) {
  return task.verify.empty() && surroundings_.has_code_to_test &&
         surroundings_.has_code_to_test(worktree, baseline_of(*store_, task.id));
}

Task Board::submit(TaskId id, const std::string& note, const Actor& actor) {
  // Record now whether it has code to test: when the lead decides, its branch or worktree may be
  // gone.
  const bool has_code = has_code_to_test(task(id), surroundings_.worktree);
  BoardWriter writer = begin(actor);
  Task done = task(id);
  require_owner_or_lead(done, actor, "submitted");
  require_status(done, {Status::open, Status::claimed}, "submitted");
  done.status = Status::submitted;
  set_had_code(*store_, id, has_code);
  if (done.owner.empty() || done.owner == actor.name) done.worktree = surroundings_.worktree;
  return conclude(writer, done, actor, "submitted", text("a note", note));
}

Task Board::accept(TaskId id, const std::optional<std::string>& waiver, const Actor& actor) {
  // Hashing a tree can take a while, and must not keep other writers waiting.
  const Task checked = task(id);
  const bool needs_hash = !waiver && checked.receipt != 0 && checked.status == Status::submitted;
  const std::string tree_hash =
      needs_hash ? hash_of_verified_tree(load_receipt(*store_, checked.receipt)) : "";
  const bool needs_tests = !waiver && checked.status == Status::submitted &&
                           (had_code(*store_, id) || has_code_to_test(checked, checked.worktree));
  BoardWriter writer = begin(actor);
  Task done = task(id);
  require_lead(done, actor, "accepted");
  require_status(done, {Status::submitted}, "accepted");
  require_no_open_blockers(done);
  require_predecessors_finished(done, "accepted");
  // `needs_tests` was worked out before the transaction, so it may be out of date.
  if (!waiver && done.verify.empty() && done.updated != checked.updated &&
      surroundings_.has_code_to_test)
    throw Error(ErrorCode::conflict, fmt::format("task {} changed while it was checked", id),
                "try again");
  if (!waiver) require_evidence(done, checked, tree_hash, needs_tests);
  done.status = Status::accepted;
  if (!waiver) return conclude(writer, done, actor, "accepted");
  return conclude(writer, done, actor, "accepted with a waiver",
                  required_text("a waiver's reason", *waiver));
}

Task Board::reject(TaskId id, const std::string& reason, const Actor& actor) {
  BoardWriter writer = begin(actor);
  Task undone = task(id);
  require_lead(undone, actor, "rejected");
  require_status(undone, {Status::submitted, Status::accepted, Status::cancelled}, "rejected");
  undone.status = Status::rejected;
  undone.evidence = undone.receipt = 0;  // New work needs new evidence.
  return conclude(writer, undone, actor, "rejected", required_text("a reason", reason));
}

Task Board::cancel(TaskId id, const std::string& reason, const Actor& actor) {
  BoardWriter writer = begin(actor);
  Task dropped = task(id);
  require_owner_or_lead(dropped, actor, "cancelled");
  require_pending(dropped, "cancelled");
  dropped.status = Status::cancelled;
  return conclude(writer, dropped, actor, "cancelled", text("a reason", reason));
}

void Board::require_verifiable(const Task& task, const Actor& actor) const {
  require_plain_name("an actor", actor.name);
  require_pending(task, "verified");
}

Task Board::add_receipt(Receipt receipt, const Actor& actor,
                        const std::vector<std::string>& files) {
  BoardWriter writer = begin(actor);
  Task verified = task(receipt.task);
  require_verifiable(verified, actor);
  const Time run_started = receipt.time - receipt.duration_ms;
  const bool was_rejected = last_rejection_of(*store_, verified.id) > run_started;
  if (was_rejected || verified.verify != receipt.command) {
    throw Error(ErrorCode::conflict,
                fmt::format("task {} was {} while it was verified", verified.id,
                            was_rejected ? "rejected" : "given another verify command"),
                fmt::format("annals task verify {}", verified.id));
  }
  receipt.changed = text("a path", receipt.changed);
  receipt.actor = actor.name;
  receipt.output = text("the output", receipt.output);
  receipt.tests = text("the list of tests", receipt.tests);
  insert_row(*store_, receipt);
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const std::string& path : files) paths.push_back(text("a path", path));
  set_files(*store_, verified.id, paths);
  verified.receipt = receipt.id;
  return conclude(writer, verified, actor, receipt.passed() ? "verified" : "failed to verify");
}

}  // namespace annals::board
