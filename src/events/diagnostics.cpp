#include "events/diagnostics.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "events/line_forms.hpp"

namespace annals {
namespace {

using OutputLines = std::vector<std::string_view>;

constexpr std::size_t max_diagnostic_bytes = 2000;
constexpr std::size_t max_diagnostics = 200;
constexpr std::size_t lines_from_test_to_reason = 25;
constexpr std::size_t lines_to_a_detail = 25;
constexpr std::size_t closing_lines = 4;
constexpr std::size_t lines_of_a_report = 30;

// The forms below are for at_line_start().
constexpr std::string_view source_forms =
    R"((?:vet: |e: |\[ERROR\] )?\S+\.\w+:\d+:\d+:? (?:- error )?\S)"  // Go, C, Swift, Ruff, Kotlin
    R"(|\S+\.\w+:\d+: (?:fatal )?error\b)"                            // mypy, javac
    R"(|\S+\.\w+\(\d+,\d+\): error )"                                 // TypeScript, C#
    R"(|\[ERROR\] \S+:\[\d+,\d+\] )"                                  // Maven
    R"(|Code style issues found|[Ww]ould reformat)"                   // Prettier, Black
    R"(|error\[[\w-]+\]: )"                                           // Rust
    R"(|\d+:\d+ +error +\S)";                                         // ESLint
constexpr std::string_view failed_test_forms =
    R"(--- FAIL: |\(fail\) |not ok \d|(?:✕|✘|×|●) \S|\[  FAILED  \] \D|rspec \./)"
    R"(|(?:FAILED|ERROR) \S+(?:::|\.py)|(?:FAIL|ERROR): test|FAIL +\S.* > |Failed \S+ \[)"
    R"(|(?:test \S+ \.\.\.|\S+::\S+|\S+ > .*) FAILED|Test Case .* failed|.*<<< (?:FAILURE|ERROR)!)";
constexpr std::string_view summary_forms =
    R"(FAIL(?:ED|URES?)?(?:$|[\t!]| +\S+$|: Build| \()|\*\* \w+ FAILED|test result: FAILED)"
    R"(|(?:\[\w+\] )?(?:BUILD|Build) (?:FAILED|FAILURE|failed))"
    R"(|(?:=+ |Tests?(?: Files| Suites)?:? +|Found )?[1-9]\d* (?:failed|failing|fail$|errors?\b|issues?:))"
    R"(|(?:# |ℹ )fail [1-9]|✖ \d+ problems? \([1-9]|\d+ files? inspected, [1-9])"
    R"(|(?:=+ )?\d+ (?:passed|examples?|runs|tests?),.* [1-9]\d* (?:failed|failures?|errors?)\b)"
    R"(|(?:\[\w+\] )?(?:Tests(?: run)?: |Failed! ).*(?:Failures|Errors|Failed): +[1-9])"
    R"(|\d+% tests passed, [1-9]|ERROR +(?:task|run) failed|error: script ".*" exited)"
    R"(|g?make(?:\[\d+\])?: \*\*\* \[|ninja: build stopped|npm (?:ERR!|error) (?:code|Lifecycle|command|Test))"
    R"(|ELIFECYCLE|error Command failed|error: (?:could not compile|aborting due|test failed|[Rr]ecipe ))"
    R"(|task: Failed to run|husky - |(?:✖|×) Some (?:errors|warnings) were)";
constexpr std::string_view message_forms =
    R"((?:Uncaught |Caused by: |PHP |npm |[\w./-]+: )?)"
    R"((?:[\w.:\\]*(?:Error|Exception)(?: \[\w+\])?|error|ERROR|[Ff]atal(?: error)?|FATAL|panic): +\S)"
    R"(|\S+\.rb:\d+:in .*Error\)$|Failed asserting that |Assert\.\w+\(\) Failure|CMake Error)"
    R"(|npm (?:ERR!|error) [A-Z]|.*(?:command not found|undefined reference to |No rule to make target))";
constexpr std::string_view success_forms =
    R"(ok +\t|ok \d|PASS\b|--- PASS|OK\b|(?:=+ |Tests:? +)?\d+ (?:pass|passed|passing)\b|0 issues)"
    R"(|test result: ok|All checks passed|Success: |(?:\[INFO\] )?BUILD SUCCESS|Build succeeded)"
    R"(|Passed!|100% tests passed|\d+ (?:examples?|runs|tests?),.* 0 failures|(?:# |ℹ )fail 0)";

std::string without_colours(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find("\x1b[")) != std::string_view::npos;) {
    plain += text.substr(0, at);
    at = text.find_first_not_of("0123456789;?", at + 2);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + 1);
  }
  return plain += text;
}

OutputLines bare_lines_of(std::string_view output) {
  static const Pattern prefix("^" + std::string(runner_prefix));
  OutputLines lines;
  for (std::string_view line : split(output, '\n')) {
    line = line.substr(0, character_start(line, std::min(line.size(), max_diagnostic_bytes)));
    line = trim(line.substr(prefix.find(line).value_or(TextRange{}).end));
    if (!line.empty()) lines.push_back(line);
  }
  return lines;
}

bool is_only_a_remark(std::string_view line) {
  return contains(line, " warning") || contains(line, ": note: ") || contains(line, ": info");
}

bool is_error_message(std::string_view line) {
  static const Pattern message = at_line_start({message_forms});
  return message.is_in(line);
}

bool names_failed_test(std::string_view line) {
  static const Pattern failed_test = at_line_start({failed_test_forms});
  return failed_test.is_in(line) && !line.starts_with("● Console");
}

// The file of "src/a.c:3", "src/a.ts(3,1)" or a line that is only "src/a.js".
std::string file_named_in(std::string_view line) {
  static const Pattern place(R"(([\w@./\\+-]+\.[A-Za-z]\w*)(?:[:(]\[?\d|::| format |$))");
  const std::optional<Pattern::Match> match = place.find_with_group(line, 0);
  return match ? std::string(match->group.in(line)) : "";
}

class DiagnosticReader {
 public:
  explicit DiagnosticReader(std::string_view output)
      : lines_(bare_lines_of(output)),
        has_failed_(shows_failure(output)),
        is_noisy_(is_noisy(output)) {
    for (const std::string_view line : lines_) {
      if (line.starts_with("--- PASS: ")) passed_go_tests_.insert(go_test_in(line));
    }
  }

  std::vector<Diagnostic> read() && {
    for (std::size_t at = 0; at < lines_.size() && found_.size() < max_diagnostics; ++at) {
      if (is_summary(lines_[at])) continue;
      if (read_source(at)) {
        found_.back().detail = detail_of(at);
      } else if (!read_assertion(at)) {
        read_other(at);
      }
    }
    std::ranges::stable_sort(found_, {}, &Diagnostic::kind);
    return std::move(found_);
  }

 private:
  using Kind = Diagnostic::Kind;

  // Of "=== RUN   TestA" or "--- FAIL: TestA (0.1s)".
  static std::string_view go_test_in(std::string_view line) {
    const std::string_view rest = trim(line.substr(std::min(line.find(' ', 4), line.size())));
    return rest.substr(0, rest.find(' '));
  }

  [[nodiscard]] std::string_view line_at(std::size_t at) const {
    return at < lines_.size() ? lines_[at] : "";
  }

  bool add(Kind kind, std::string_view line, std::string path) {
    found_.push_back({.kind = kind, .text = std::string(line), .path = std::move(path)});
    return true;
  }

  // Of the compiler's error at `head`, if that line does not itself name the code at fault.
  [[nodiscard]] std::string_view detail_of(std::size_t head) const {
    static const Pattern next_error = at_line_start({source_forms, "error: |warning: "});
    const std::string_view said = lines_[head];
    if (contains(said, "No overload matches")) return line_at(head + 2);
    const bool is_rusts = said.starts_with("error") && !contains(said, "`");
    const bool is_javas =
        said.ends_with("cannot find symbol") || said.ends_with("incompatible types");
    if (!is_rusts && !is_javas) return {};
    for (std::size_t at = head + 1; at <= head + lines_to_a_detail; ++at) {
      const std::string_view line = line_at(at);
      if (line.empty() || next_error.is_in(line)) break;
      // Rust labels the code that it underlines.
      if (is_rusts && line.starts_with('|') && contains(line, "^ "))
        return trim(line.substr(line.find("^ ") + 1));
      if (is_rusts && contains(line, "expected ") && contains(line, ", found "))
        return line.substr(line.find("expected "));
      for (const std::string_view label : {"symbol:", "required:"}) {
        if (is_javas && contains(line, label)) return line.substr(line.find(label));
      }
    }
    return {};
  }

  bool read_source(std::size_t at) {
    static const Pattern source = at_line_start({source_forms});
    const std::string_view line = lines_[at];
    // ESLint names a file once, above its problems.
    if (line.starts_with('/') && !contains(line, " ")) heading_ = line;
    // Rust and Ruff give the place below the message, and Biome above it.
    if (line_at(at + 1).starts_with("--> ") &&
        !starts_with_one_of(line, {"warning", "note", "help"}))
      return add(Kind::source, line, file_named_in(lines_[at + 1]));
    if (at > 0 && contains(lines_[at - 1], "━━") && starts_with_one_of(line, {"× ", "✖ ", "! "}))
      return add(Kind::source, line, file_named_in(lines_[at - 1]));
    if (!source.is_in(line) || is_only_a_remark(line)) return false;
    return add(Kind::source, line, is_digit(line[0]) ? std::string(heading_) : file_named_in(line));
  }

  bool read_assertion(std::size_t at) {
    static const Pattern go_log(R"(^\w+_test\.go:\d+: \S)");
    // Go prints what a test logs in the same way as why it fails.
    static const Pattern complaint(
        R"(\b(?:want|wanted|got|expected|unexpected|should|must|failed|error|not|missing|mismatch)\b)",
        true);
    const std::string_view line = lines_[at];
    if (starts_with_one_of(line, {"=== RUN", "=== CONT", "=== NAME", "--- FAIL: ", "--- PASS: "}))
      go_test_ = go_test_in(line);
    if (go_log.is_in(line)) {
      if (!passed_go_tests_.contains(go_test_) && complaint.is_in(line))
        add(Kind::assertion, line, file_named_in(line));
      return true;
    }
    if (at > 0 && contains(lines_[at - 1], " panicked at ") && lines_[at - 1].ends_with(':'))
      return add(Kind::assertion, line, file_named_in(lines_[at - 1]));
    // pytest explains over several lines, of which the first says what failed.
    const bool is_pytests =
        line.starts_with("E  ") && (at == 0 || !lines_[at - 1].starts_with("E "));
    if (is_pytests) return add(Kind::assertion, trim(line.substr(1)), "");
    if (starts_with_one_of(line, {"panic: ", "Messages: ", "Failure/Error: "}))
      return add(Kind::assertion, line, "");
    return false;
  }

  void read_other(std::size_t at) {
    const std::string_view line = lines_[at];
    // Mocha, RSpec, PHPUnit and Playwright number their failures.
    static const Pattern numbered(R"(^\d+\) \S|^[\w:]+#test_\w+)");
    if (names_failed_test(line) || (has_failed_ && numbered.is_in(line))) {
      add(Kind::failed_test, line, file_named_in(line));
      if (const std::optional<std::string_view> reason = reason_for_test(at))
        add(Kind::assertion, *reason, "");
    } else if ((!is_noisy_ || at + lines_of_a_report >= lines_.size()) && is_error_message(line)) {
      add(Kind::message, line, "");
    }
  }

  // The nearest error message: above the test's name for Bun, and below it for the others.
  [[nodiscard]] std::optional<std::string_view> reason_for_test(std::size_t test) const {
    if (lines_[test].starts_with("--- FAIL")) return std::nullopt;
    const bool is_above = lines_[test].starts_with("(fail)");
    for (std::size_t step = 1; step <= lines_from_test_to_reason; ++step) {
      if (is_above && step > test) break;
      const std::string_view line = line_at(is_above ? test - step : test + step);
      if (line.empty() || names_failed_test(line) || is_summary(line) || is_progress(line)) break;
      if (is_error_message(line)) return line;
    }
    return std::nullopt;
  }

  OutputLines lines_;
  bool has_failed_;
  bool is_noisy_;
  std::set<std::string_view> passed_go_tests_;
  std::string_view go_test_;  // Whose lines are being read.
  std::string_view heading_;
  std::vector<Diagnostic> found_;
};

// A program that crashes ends in its error, where one that logs an error goes on.
bool ends_in_error(std::string_view output) {
  output = trim(output);
  for (std::size_t seen = 0; seen < closing_lines && !output.empty(); ++seen) {
    const std::size_t start = output.rfind('\n') + 1;
    if (is_error_message(output.substr(start))) return true;
    output = trim(output.substr(0, start));
  }
  return false;
}

}  // namespace

bool shows_failure(std::string_view output) {
  static const Pattern failure = at_line_start({source_forms, failed_test_forms, summary_forms});
  if (contains(output, "\x1b[")) {
    std::string plain = without_colours(output);
    std::erase(plain, '\x1b');
    return shows_failure(plain);
  }
  for (std::size_t from = 0; from < output.size();) {
    const std::optional<TextRange> match = failure.find(output, from);
    if (!match) break;
    from = std::min(output.find('\n', match->end), output.size());
    const std::string_view line = output.substr(match->begin, from - match->begin);
    // Programs print this sign for much else.
    const bool is_bullet = contains(line, "● ") && !contains(line, " › ");
    if (is_summary(line) || (!is_only_a_remark(line) && !is_bullet)) return true;
  }
  return ends_in_error(output) && !shows_success(output);
}

bool shows_success(std::string_view output) {
  static const Pattern success = at_line_start({success_forms});
  return success.is_in(without_colours(output));
}

std::vector<Diagnostic> diagnostics_in(std::string_view output) {
  const std::string plain = without_colours(output);
  std::vector<Diagnostic> found = DiagnosticReader(plain).read();
  const auto is_message = [](const Diagnostic& one) {
    return one.kind == Diagnostic::Kind::message;
  };
  // Beside anything better, a loose message is most likely one that a passing test logged.
  if (!std::ranges::all_of(found, is_message)) std::erase_if(found, is_message);
  return found;
}

bool is_summary(std::string_view line) {
  static const Pattern summary =
      at_line_start({summary_forms, unfinished_forms,
                     R"((?:Error: )?(?:[Ee]xit (?:code|status)|Command failed|Process completed))"
                     R"(|Traceback \(most|\* \w+: \d+$|error: linker command|collect2: )"
                     R"(|\S+ could not import \S+ \(-: #)"});
  return summary.is_in(line);
}

bool is_noisy(std::string_view output) {
  return split(output, '\n').size() > lines_of_a_report &&
         (shows_success(output) || contains(output, " truncated]"));
}

bool is_progress(std::string_view line) {
  return starts_with_one_of(trim(line), {"=== RUN", "=== PAUSE", "=== CONT", "--- PASS", "ok  ",
                                         "?   ", "(pass)", "✓", "✔", "PASS "});
}

}  // namespace annals
