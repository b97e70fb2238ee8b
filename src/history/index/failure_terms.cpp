#include "history/index/failure_terms.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace annals::history {
namespace {

constexpr std::size_t pairs_looked_up = 6;

// Derived terms start with '@', which no word contains, so they cannot match ordinary text.
Term failure_term() { return exact_term("@failed"); }
Term pair_term(const std::string& first, const std::string& second) {
  return exact_term(fmt::format("@failed {} {}", first, second));
}

void add_word_pairs(std::string_view output, std::vector<Term>& terms) {
  for (const std::string_view line : split(output, '\n')) {
    if (is_progress(line)) continue;
    const std::vector<std::string> words = plain_words_of(line);
    for (std::size_t at = 1; at < words.size(); ++at)
      terms.push_back(pair_term(words[at - 1], words[at]));
  }
}

}  // namespace

DerivedTerms terms_for_failures(const ErrorLine& error) {
  DerivedTerms terms;
  // The last few pairs of neighbouring words must all be present.
  for (std::size_t at = error.words.size(); at > 1 && terms.size() < pairs_looked_up; --at)
    terms.push_back({pair_term(error.words[at - 2], error.words[at - 1])});
  if (!terms.empty()) return terms;
  // A one-word error has no pair: look for any failure that holds the word.
  std::string word = error.words.front();
  std::erase(word, '_');  // As the index lists an identifier.
  return {{failure_term()}, {Vocabulary().term_of_whole(word)}};
}

void add_failure_terms(const Event& event, std::vector<Term>& terms) {
  if (event.kind != EventKind::tool_result) return;
  // A result does not hold its command, so one that only quotes a failure is told apart later.
  const bool is_of_a_file = !event.files_read.empty() || !event.files_edited.empty();
  if (event.failed || (!is_of_a_file && shows_failure(event.text))) {
    terms.push_back(failure_term());
    add_word_pairs(event.text, terms);
  }
}

}  // namespace annals::history
