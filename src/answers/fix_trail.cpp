#include "answers/fix_trail.hpp"

#include <algorithm>
#include <map>

#include "answers/file_names.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "events/arguments.hpp"
#include "hosts/flat_calls.hpp"

namespace annals::answers {
namespace {

constexpr std::int64_t max_entries_to_a_pass = 1500;
// A command in other words is a retry only if it comes soon.
constexpr int max_commands_to_a_retry = 3;
constexpr std::size_t max_edits_of_a_fix = 4;
constexpr std::size_t max_commands_of_a_fix = 6;

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::count(list, item) == 0) list.push_back(item);
}

// The checks of a line such as `lint && test` that can have printed the error.
std::vector<Check> suspects_of(const Failure& failure) {
  const Diagnostic::Kind kind = failure.clues.error.kind;
  std::vector<Check> suspects = failure.command.checks;
  const auto drop = [&](const auto& is_cleared) {
    if (!std::ranges::all_of(suspects, is_cleared)) std::erase_if(suspects, is_cleared);
  };
  drop([](const Check& check) { return check.kind == Check::Kind::format && check.rewrites; });
  if (kind != Diagnostic::Kind::message) {
    drop([&](const Check& check) {
      return check.kind != Check::Kind::all &&
             (check.kind == Check::Kind::test) == (kind == Diagnostic::Kind::source);
    });
  }
  return suspects;
}

// Decides which later checks would have had the error, though they run less than the failed one.
class Reach {
 public:
  explicit Reach(const Failure& failure) : clues_(&failure.clues) {
    for (const Diagnostic& diagnostic : diagnostics_in(failure.output)) {
      if (diagnostic.kind == Diagnostic::Kind::failed_test) tests_.push_back(diagnostic.text);
    }
    if (clues_->error.kind == Diagnostic::Kind::failed_test) tests_ = {clues_->error.text};
    places_ = clues_->paths;
    for (const std::string_view line : split(failure.output, '\n')) {
      // Go names a failed test's package on a line of its own.
      if (line.starts_with("FAIL\t")) places_.emplace_back(line);
    }
    if (places_.empty()) places_ = tests_;
  }

  [[nodiscard]] bool includes(Check later, const Check& failed) const {
    if (covers(later, failed)) return true;
    const bool is_source = clues_->error.kind == Diagnostic::Kind::source;
    const bool has_names = !later.names.empty() && !is_source;
    if (has_names && !selects_all(later.names, tests_)) return false;
    if (!has_names && !later.targets.empty() && !selects_all(later.targets, places_)) return false;
    // It was aimed at the failure, so it is of the right suite.
    if (has_names || !later.targets.empty()) later.suite = failed.suite;
    later.names.clear();
    later.targets.clear();
    return covers(later, failed);
  }

 private:
  static bool selects_all(const std::vector<std::string>& filters,
                          const std::vector<std::string>& lines) {
    const std::string joined = join(filters, "|");
    const std::vector<std::string_view> parts = split(joined, '|');
    return !lines.empty() && std::ranges::all_of(lines, [&](const std::string& line) {
      return std::ranges::any_of(parts, [&](std::string_view part) {
        if (part.starts_with('^')) part.remove_prefix(1);
        part = part.substr(0, std::min(part.find('$'), part.find(".*")));
        return !part.empty() && contains(line, part);
      });
    });
  }

  const Clues* clues_;
  std::vector<std::string> tests_;   // The lines that name those that failed.
  std::vector<std::string> places_;  // Text that names the files or packages at fault.
};

class Follower {
 public:
  Follower(history::Transcript& transcript, const Failure& failure)
      : transcript_(&transcript),
        failure_(&failure),
        reach_(failure),
        suspects_(suspects_of(failure)),
        unproven_(suspects_) {}

  std::optional<Trail> follow() {
    const std::int64_t end =
        std::min(transcript_->size(), failure_->position + max_entries_to_a_pass);
    for (std::int64_t at = failure_->position + 1; at < end; ++at) {
      const history::Entry& entry = transcript_->at(at);
      const Event& event = entry.event;
      if (entry.is_own || entry.is_replay) continue;
      if (event.kind == EventKind::tool_call) calls_[event.call_id] = event;
      if (event.kind == EventKind::reply || event.kind == EventKind::reasoning)
        remarks_.push_back({.text = event.text,
                            .position = at,
                            .is_reasoning = event.kind == EventKind::reasoning});
      if (event.kind == EventKind::notice) add_edits(event, event, at);
      if (event.kind != EventKind::tool_result) continue;
      if (const std::optional<CommandLine> pass = read_result(event, at))
        return Trail{.fix = fix_ending_in(*pass, at), .end = at};
    }
    return std::nullopt;
  }

 private:
  // Returns the command if this is the pass.
  std::optional<CommandLine> read_result(const Event& result, std::int64_t at) {
    auto open = calls_.extract(result.call_id);
    if (!open) return std::nullopt;
    Event& call = open.mapped();
    hosts::recover_structure(failure_->sighting.session.info.host, call);
    was_delegated_ = was_delegated_ || call.tool_kind == ToolKind::subagent;
    if (!result.failed) add_edits(call, result, at);
    CommandLine command(call.command);
    if (command.only_looks()) return std::nullopt;
    ++commands_run_;
    // With the changes put away, a run says nothing about them.
    const bool is_stashed = is_stashed_ ? !command.unstashes : command.stashes;
    is_stashed_ = (is_stashed_ || command.stashes) && !command.unstashes;
    if (is_stashed) return std::nullopt;
    const bool has_error = failure_->clues.error.is_in(result.text);
    if (!has_error && is_pass(command, result)) return command;
    if (has_error) {
      unproven_ = suspects_;
      is_gone_ = false;
    }
    if (!is_gone_) add_command(command, result, has_error);
    return std::nullopt;
  }

  void add_command(const CommandLine& command, const Event& result, bool has_error) {
    if (command.may_change_things && !result.failed) commands_.push_back(command);
    if (has_error) return;
    // `lint --fix` fails on what it cannot repair, and has still repaired the rest.
    if (command.rewrites()) add_once(rewriters_, command.text);
    if (!covers(command.checks, suspects_)) return;
    const Diagnostic::Kind kind = failure_->clues.error.kind;
    is_gone_ = kind == Diagnostic::Kind::source && has_close_edit();
    // The check did not start before, and now does: later edits mend what it then found.
    if (kind == Diagnostic::Kind::message && edits_.empty() &&
        !diagnostics_in(result.text).empty()) {
      is_gone_ = true;
      first_without_error_ = command;
    }
  }

  bool is_pass(const CommandLine& command, const Event& result) {
    const CommandLine& failed = failure_->command;
    if (suspects_.empty()) {
      const bool is_retry = command.repeats(failed) ||
                            (commands_run_ <= max_commands_to_a_retry && command.resembles(failed));
      return is_retry && verdict_of(command.text, result) == Verdict::passed;
    }
    if (command.checks.empty()) return false;
    std::vector<Check> passed = command.checks;
    if (verdict_of(command.text, result) != Verdict::passed) {
      if (!only_tests_failed(result.text)) return false;
      // In `lint && test`, what came before the tests has passed.
      passed.erase(std::ranges::find(passed, Check::Kind::test, &Check::kind), passed.end());
      if (passed.size() == command.checks.size()) return false;
    }
    std::erase_if(unproven_, [&](const Check& suspect) {
      return std::ranges::any_of(
          passed, [&](const Check& check) { return reach_.includes(check, suspect); });
    });
    return unproven_.empty();
  }

  static bool only_tests_failed(std::string_view output) {
    const std::vector<Diagnostic> found = diagnostics_in(output);
    return !found.empty() && found.front().kind != Diagnostic::Kind::source &&
           found.back().kind == Diagnostic::Kind::failed_test;
  }

  void add_edits(const Event& call, const Event& result, std::int64_t at) {
    if (!result.files_edited.empty()) is_stashed_ = false;  // The work goes on without the stash.
    if (is_gone_) return;
    const auto name_of = [&](const std::string& path) {
      return names_.of(path, failure_->sighting.session);
    };
    for (const FileEdit& edit : call.edits)
      add_edit(edits_, {name_of(edit.path), old_text(call, edit), new_text(call, edit), at});
    // Some logs name the file, and not the change.
    if (!call.edits.empty()) return;
    for (const std::string& path : result.files_edited)
      edits_.push_back({.path = name_of(path), .position = at});
  }

  [[nodiscard]] bool has_close_edit() const {
    return std::ranges::any_of(
        edits_, [&](const FixEdit& edit) { return bearing_of(edit, failure_->clues) > 0; });
  }

  // Whether the passing command is itself part of the fix.
  [[nodiscard]] bool is_remedy(const CommandLine& pass, const Fix& fix) const {
    const CommandLine& failed = failure_->command;
    const bool has_moved = !pass.checks.empty() && !failed.checks.empty() &&
                           pass.checks.back().folder != failed.checks.back().folder;
    if (pass.actions == failed.actions) return has_moved && !fix.has_steps();
    if (pass.sets_variables || suspects_.empty() || pass.changes_things) return true;
    if (pass.rewrites() && !failed.rewrites() && !has_close_edit()) return true;
    // Nothing else changed, so the command made the difference. A test may only be flaky.
    return !fix.has_steps() && !was_delegated_ &&
           (pass.may_change_things || failure_->clues.error.kind == Diagnostic::Kind::message);
  }

  Fix fix_ending_in(const CommandLine& pass, std::int64_t at) {
    const Clues& clues = failure_->clues;
    Fix fix{.failure = failure_->sighting,
            .passed_seq = transcript_->seq_at(at),
            .passed_command = pass.text,

            .edits = edits_that_bear(edits_, clues),
            .was_delegated = was_delegated_};
    // Beside edits, a program that is not known was most likely run to investigate.
    for (const CommandLine& command : commands_) {
      if (command.changes_things || fix.edits.empty()) add_once(fix.commands, command.text);
    }
    if (fix.commands.size() > max_commands_of_a_fix)
      fix.commands.erase(fix.commands.begin(), fix.commands.end() - max_commands_of_a_fix);
    const bool is_of_a_test = clues.error.kind == Diagnostic::Kind::assertion ||
                              clues.error.kind == Diagnostic::Kind::failed_test;
    if (!is_of_a_test && !has_close_edit()) {
      for (const std::string& command : rewriters_) add_once(fix.commands, command);
    }
    for (const FixEdit& edit : fix.edits) add_once(fix.files, edit.path);
    const CommandLine& turning_point =
        is_gone_ && first_without_error_ ? *first_without_error_ : pass;
    if (is_remedy(turning_point, fix)) add_once(fix.commands, turning_point.text);
    fix.diagnosis =
        diagnosis_among(remarks_, clues, fix.edits.empty() ? at : fix.edits[0].position);
    std::erase_if(fix.edits, [](const FixEdit& edit) { return edit.before == edit.after; });
    fix.edits.resize(std::min(fix.edits.size(), max_edits_of_a_fix));
    std::ranges::stable_sort(fix.edits, {}, &FixEdit::position);
    return fix;
  }

  history::Transcript* transcript_;
  const Failure* failure_;
  Reach reach_;
  std::vector<Check> suspects_;
  std::vector<Check> unproven_;         // Those that have not passed since the error was last seen.
  std::map<std::string, Event> calls_;  // Those without a result yet.
  FileNames names_;
  std::vector<FixEdit> edits_;
  std::vector<Remark> remarks_;
  std::vector<CommandLine> commands_;
  std::optional<CommandLine> first_without_error_;
  std::vector<std::string> rewriters_;  // Formatters, and linters that repair.
  int commands_run_ = 0;
  bool is_gone_ = false;  // The check still fails, but no longer with this error.
  bool is_stashed_ = false;
  bool was_delegated_ = false;
};

}  // namespace

std::optional<Trail> follow_failure(history::Transcript& transcript, const Failure& failure) {
  return Follower(transcript, failure).follow();
}

}  // namespace annals::answers
