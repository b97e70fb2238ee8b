// Reads the output of compilers, linters and test runners. Agents pipe these through `tail`, so
// the exit status often says nothing.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "events/event.hpp"

namespace annals {

// One quick pass. The caller must know that the text is a command's own output, and not a file's.
[[nodiscard]] bool shows_failure(std::string_view output);
// Whether some tests or checks are reported to pass. Others may have failed.
[[nodiscard]] bool shows_success(std::string_view output);

// Unknown: the command was refused, interrupted or left running, or a filter may hide its end.
enum class Verdict : std::uint8_t { passed, failed, unknown };

// Of a command that runs a check, or any other whose output is its own.
[[nodiscard]] Verdict verdict_of(std::string_view command, const Event& result);

struct Diagnostic {
  // From the most telling to the least.
  enum class Kind : std::uint8_t {
    source,       // Of a compiler or a linter, about a place in a file.
    assertion,    // Why a test failed.
    failed_test,  // Only that it did.
    message,      // Any other line such as "TypeError: ...".
  };

  Kind kind = Kind::message;
  std::string text;  // The line, without colours or a task runner's prefix.
  std::string path;  // Of the file that it is about, as printed. May be empty.
  // What a later line adds to one as general as "mismatched types". Mostly empty.
  std::string detail;
};

// By kind, and then in order. Leaves out summaries, and errors that passing tests only log.
[[nodiscard]] std::vector<Diagnostic> diagnostics_in(std::string_view output);

// Whether many different failures end in this line: "FAIL", "Exit code 1", "make: *** Error 2".
[[nodiscard]] bool is_summary(std::string_view line);
// Whether it is long, and has passing tests or was cut. An error in it may then be only a log line.
[[nodiscard]] bool is_noisy(std::string_view output);
// Whether the line reports how far a run has got, or what passed.
[[nodiscard]] bool is_progress(std::string_view line);

}  // namespace annals
