// Finds what a misspelt word was meant to be. The word index holds only hashes, so each word one
// slip away is looked up in it: nothing can be suggested that the searched sessions do not hold
// now.
#pragma once

#include "search/plan.hpp"
#include "search/query.hpp"

namespace annals::search {

// Of the query's words whose bits are set in `unknown_words`. Words in quotes are left alone.
[[nodiscard]] std::vector<Correction> correct_spelling(history::Store& store,
                                                       const SearchPlan& plan, const Query& query,
                                                       std::uint64_t unknown_words);

[[nodiscard]] std::string with_corrections(std::string query,
                                           const std::vector<Correction>& corrections);

}  // namespace annals::search
