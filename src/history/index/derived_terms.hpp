// What the word index lists besides words: edits, failures and commits.
#pragma once

#include "events/event.hpp"
#include "history/index/vocabulary.hpp"

namespace annals::history {

// A query: an entry matches if it has at least one term of every group.
using DerivedTerms = std::vector<std::vector<Term>>;

// Of the results that may report this commit, or with no id any commit.
[[nodiscard]] Term commit_term(std::string_view id = {});
[[nodiscard]] std::vector<Term> derived_terms_of(const Event& event);

struct Commit {
  std::string id;
  std::string subject;
};

// The lines of a command's output that read like git's report of a new commit.
[[nodiscard]] std::vector<Commit> commits_in(const Event& result);

}  // namespace annals::history
