// How the word index lists failures.
#pragma once

#include "history/index/derived_terms.hpp"
#include "history/index/error_text.hpp"

namespace annals::history {

// Of the failures that may hold this line.
[[nodiscard]] DerivedTerms terms_for_failures(const ErrorLine& error);
void add_failure_terms(const Event& event, std::vector<Term>& terms);

}  // namespace annals::history
