// What the word index lists besides words: edits by file name, failures, and commits.
#pragma once

#include "history/vocabulary.hpp"
#include "logs/event.hpp"

namespace annals::history {

[[nodiscard]] Term edit_term(std::string_view path);
[[nodiscard]] Term failure_term();
[[nodiscard]] Term commit_term();
[[nodiscard]] std::vector<Term> clues_in(const logs::Event& event);

struct Commit {
  std::string id;
  std::string subject;
};

// Those that git reports in a command's output.
[[nodiscard]] std::vector<Commit> commits_in(const logs::Event& result);

}  // namespace annals::history
