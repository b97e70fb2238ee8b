// What makes two errors the same: their words, without paths, numbers and addresses.
#pragma once

#include <string>
#include <vector>

namespace annals::history {

struct ErrorLine {
  std::string text;
  std::vector<std::string> words;    // In lower case.
  std::vector<std::string> telling;  // Those that few errors have, the longest first.
  bool names_a_fault = false;

  // "Exit code 1" and "2 tests failed" are not.
  [[nodiscard]] bool is_specific() const { return names_a_fault && telling.size() >= 2; }
  // Whether a line of `output` holds these words in a row; with `must_end_line`, at its end.
  [[nodiscard]] bool is_in(std::string_view output, bool must_end_line) const;
};

// The line of a tool's output that says best what went wrong. It has no words if none of several
// names a fault.
[[nodiscard]] ErrorLine main_error_in(std::string_view output);

// In lower case, without paths, numbers and addresses.
[[nodiscard]] std::vector<std::string> plain_words_of(std::string_view line);

}  // namespace annals::history
