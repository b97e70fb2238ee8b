// Whether a command passed, from its output and its command line: verdict_of().
#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "events/checks.hpp"
#include "events/diagnostics.hpp"
#include "events/line_forms.hpp"
#include "shell/invocation.hpp"

namespace annals {
namespace {

bool did_not_finish(std::string_view command, std::string_view output) {
  static const Pattern unfinished = at_line_start({unfinished_forms});
  return trim(command).ends_with('&') || unfinished.is_in(output);
}

// The lines that `head` lets through.
std::int64_t limit_of_head(const shell::Invocation& head) {
  if (head.arguments.empty()) return 10;
  const std::string_view last = head.arguments.back();
  return parse_integer(last.substr(std::min(last.find_first_not_of("-n"), last.size())))
      .value_or(0);
}

bool found_no_tests(std::string_view output) {
  static const Pattern none = at_line_start(
      {R"((?:=+ )?no tests ran|No tests? (?:were |files )?found|(?:\[INFO\] )?No tests to run)"});
  return (none.is_in(output) && !shows_success(output)) || contains(output, "Ran 0 tests in ");
}

// A check whose output goes to a file, and whose exit status is not the line's.
struct HiddenRun {
  std::string file;
  std::string_view rest;  // Of the command line.
};

std::optional<HiddenRun> hidden_run_in(std::string_view line) {
  if (!contains(line, ">")) return std::nullopt;
  const std::vector<shell::Command> commands = shell::parse(line).commands;
  const auto is_check = [&](const shell::Command& command) {
    if (command.words.empty()) return false;
    const std::size_t begin = command.words.front().begin;
    const std::size_t end = command.words.back().end;
    return begin < end && end <= line.size() && !checks_in(line.substr(begin, end - begin)).empty();
  };
  // Without a check, a line is about the command before its closing `echo`.
  const bool closes_with_echo = commands.size() >= 2 && !commands.back().words.empty() &&
                                is_one_of(commands.back().words[0].text, {"echo", "true"}) &&
                                std::ranges::none_of(commands, is_check);
  for (const shell::Command& command : commands) {
    const bool filters_check = command.piped_from && is_check(commands[*command.piped_from]);
    const bool is_subject = closes_with_echo && &command == &commands[commands.size() - 2];
    if (!is_subject && !filters_check && !is_check(command)) continue;
    for (const shell::Redirection& redirection : command.redirections) {
      if (!is_one_of(redirection.op, {">", ">>", "&>", "&>>"})) continue;
      const std::string_view rest =
          trim(line.substr(std::min(redirection.target.end, line.size())));
      if (filters_check || rest.find_first_of(";|\n") < rest.size())
        return HiddenRun{.file = redirection.target.text, .rest = rest};
    }
  }
  return std::nullopt;
}

// From what the rest of the line prints about it.
Verdict verdict_of_hidden(const HiddenRun& run, std::string_view output) {
  if (contains(run.rest, "$?")) {
    static const Pattern status(R"(^(?:(?:exit|status|code|rc)[a-z_ ]*[ :=]+)?(\d{1,3})$)", true);
    if (const std::optional<Pattern::Match> match = status.find_with_group(output, 0))
      return match->group.in(output) == "0" ? Verdict::passed : Verdict::failed;
  }
  const auto prints_its_end = [&](const shell::Invocation& reader) {
    return is_one_of(reader.program, {"cat", "tail"}) &&
           std::ranges::count(reader.arguments, run.file) > 0;
  };
  const bool was_seen =
      shows_success(output) || std::ranges::any_of(shell::invocations(run.rest), prints_its_end);
  return was_seen ? Verdict::passed : Verdict::unknown;
}

}  // namespace

Verdict verdict_of(std::string_view command, const Event& result) {
  const std::string_view output = result.text;
  if (shows_failure(output)) return Verdict::failed;
  if (did_not_finish(command, output)) return Verdict::unknown;
  for (const shell::Invocation& filter : shell::invocations(command)) {
    if (!filter.reads_pipe) continue;
    if (filter.program == "head" && std::ranges::count(output, '\n') + 1 >= limit_of_head(filter))
      return result.failed ? Verdict::failed : Verdict::unknown;
    // The exit status is then the filter's own.
    if (is_one_of(filter.program, {"grep", "egrep", "rg", "wc"}))
      return shows_success(output) ? Verdict::passed : Verdict::unknown;
  }
  if (result.failed) return Verdict::failed;
  if (found_no_tests(output)) return Verdict::unknown;
  const std::optional<HiddenRun> hidden = hidden_run_in(command);
  return hidden ? verdict_of_hidden(*hidden, output) : Verdict::passed;
}

}  // namespace annals
