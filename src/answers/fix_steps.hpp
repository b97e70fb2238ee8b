// Picks, from all that an agent did between a failure and the pass, what bears on the error.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/index/error_text.hpp"

namespace annals::answers {

struct FixEdit {
  std::string path;
  std::string before;
  std::string after;
  std::int64_t position = 0;  // In its session.
};

// An edit that reworks an earlier one is merged into it, and one that undoes it removes it.
void add_edit(std::vector<FixEdit>& edits, FixEdit edit);

struct Remark {
  std::string text;
  std::int64_t position = 0;
  bool is_reasoning = false;
};

// What ties an edit to an error.
struct Clues {
  history::ErrorLine error;
  std::vector<std::string> paths;  // Of the files that the output blames for it.
};

// 0: nothing does. 1: a word of the error. 2: its file. 3: both.
[[nodiscard]] int bearing_of(const FixEdit& edit, const Clues& clues);

// The closest first. Where a compiler or a linter names a file that was edited, the edits that
// have nothing to do with the error are left out. A test can fail for a cause in any file.
[[nodiscard]] std::vector<FixEdit> edits_that_bear(std::vector<FixEdit> edits, const Clues& clues);

// The paragraph that best explains the error, of those before or just after the step at `position`
// that fixed it. Empty if none does.
[[nodiscard]] std::string diagnosis_among(const std::vector<Remark>& remarks, const Clues& clues,
                                          std::int64_t position);

// One side of a short diff: without indentation, blank lines and what both texts have.
[[nodiscard]] std::vector<std::string_view> lines_not_in(std::string_view text,
                                                         std::string_view other);

}  // namespace annals::answers
