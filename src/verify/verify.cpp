#include "verify/verify.hpp"

#include "base/error.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "verify/worktree.hpp"

namespace annals::verify {
namespace {

// Far more output is redacted than is kept, as a secret that has been cut may not be recognised.
constexpr std::size_t redacted_output_bytes = std::size_t{1} << 20;
constexpr std::size_t kept_output_bytes = 8000;

std::string end_of_output(std::string_view raw, const redact::Redactor& redactor) {
  std::string output = valid_utf8(raw);
  redactor.apply(output);
  if (output.size() <= kept_output_bytes) return output;
  return "…" + output.substr(character_start(output, output.size() - kept_output_bytes));
}

std::vector<std::string> command_for(const board::Task& task, const Verification& where) {
  if (!task.verify.empty()) return {"/bin/sh", "-c", "--", task.verify};
  if (where.reach.plan.mode == impact::Mode::none && where.reach.command.empty()) return {"true"};
  std::vector<std::string> words{path_of_this_program(), "affected", "--run", "--store",
                                 where.store};
  words.insert(words.end(), where.reach.flags.begin(), where.reach.flags.end());
  return words;
}

std::string tests_in(const Reach& reach) {
  if (reach.plan.can_go_unrun) return {};
  std::vector<std::string> lines = reach.plan.tests;
  if (!reach.command.empty()) lines.push_back(join(reach.command, " "));
  return join(lines, "\n");
}

// The first file that was changed or deleted during the run, and so was not tested as it now is.
// New files are allowed, as tests often leave some behind.
std::string first_changed(const TreeContent& before, const TreeContent& after) {
  for (const auto& [path, content] : before.files) {
    const auto now = after.files.find(path);
    if (now == after.files.end() || now->second != content) return path;
  }
  return {};
}

}  // namespace

board::Receipt run_verify_command(const board::Task& task, const Verification& where,
                                  const redact::Redactor& redactor) {
  const TreeContent before = hash_worktree(where.worktree, where.store, where.environment);
  const std::int64_t started_ms = steady_ms();
  const Captured run = capture({.words = command_for(task, where),
                                .environment = where.environment,
                                .folder = where.worktree,
                                .error_path = ""},
                               where.stop.within(where.time_limit_ms), redacted_output_bytes);
  if (where.stop.requested())
    throw Error(ErrorCode::refused, "the verify command was stopped; nothing was recorded");
  const std::int64_t duration_ms = steady_ms() - started_ms;
  const TreeContent after = hash_worktree(where.worktree, where.store, where.environment);
  const std::string changed = first_changed(before, after);
  return {.task = task.id,
          .time = now(),
          .duration_ms = duration_ms,
          .exit_status = run.status,
          .timed_out = run.was_stopped && run.status != 0,
          .command = task.verify,
          .worktree = where.worktree,
          .tree_hash = changed.empty() ? after.hash : "",
          .changed = valid_utf8(changed),
          .output = end_of_output(run.output, redactor),
          .tests = task.verify.empty() ? tests_in(where.reach) : ""};
}

}  // namespace annals::verify
