// What makes two errors the same: their words and what they are about, but not where they happened.
#pragma once

#include <string>
#include <vector>

#include "events/diagnostics.hpp"

namespace annals::history {

struct ErrorLine {
  std::string text;
  std::vector<std::string> words;    // In lower case.
  std::vector<std::string> telling;  // Those that few errors have, the longest first.
  bool names_a_fault = false;
  Diagnostic::Kind kind = Diagnostic::Kind::message;
  std::string path;  // Of the file that it is about, if the output says.
  // The paths and numbers that are part of the error: a file that is missing, a status code.
  std::vector<std::string> objects;
  std::string detail;  // As in Diagnostic.

  // Equal for two reports of the same error.
  [[nodiscard]] std::string identity() const;
  // Whether many different failures have it, as "Exit code 1" and "2 tests failed".
  [[nodiscard]] bool is_generic() const;
  // Whether it says enough to be looked up without being asked.
  [[nodiscard]] bool is_specific() const;
  // Whether a line of `output` holds these words in a row and the objects, and one the detail.
  [[nodiscard]] bool is_in(std::string_view output) const;
};

[[nodiscard]] ErrorLine error_line_of(const Diagnostic& diagnostic);

// The different errors that a tool's output reports, of the most telling kind that it has. None is
// generic. Text of one line is taken as it is.
[[nodiscard]] std::vector<ErrorLine> errors_in(std::string_view output);

// The line of a tool's output that says best what went wrong. It has no words if none of several
// names a fault.
[[nodiscard]] ErrorLine main_error_in(std::string_view output);

// In lower case, without paths, numbers and addresses.
[[nodiscard]] std::vector<std::string> plain_words_of(std::string_view line);

}  // namespace annals::history
