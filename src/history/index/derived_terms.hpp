// What the word index lists besides words: edits by file name, failures by pairs of words, and
// commits.
#pragma once

#include "events/event.hpp"
#include "history/index/vocabulary.hpp"

namespace annals::history {

// A query: an entry matches if it has at least one term of every group.
using DerivedTerms = std::vector<std::vector<Term>>;

// Of the calls that may have edited this file, which is named from the top of its worktree.
[[nodiscard]] DerivedTerms terms_for_edits(std::string_view path);
[[nodiscard]] Term commit_term();
[[nodiscard]] std::vector<Term> derived_terms_of(const Event& event);

struct Commit {
  std::string id;
  std::string subject;
};

// Those that git reports in a command's output.
[[nodiscard]] std::vector<Commit> commits_in(const Event& result);

}  // namespace annals::history
