// What a typed or pasted query asks for. Punctuation is never a syntax error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "history/index/vocabulary.hpp"

namespace annals::search {

// A word, an identifier or a path. It matches where its parts follow each other, or as a whole.
struct QueryWord {
  std::string text;  // As it was typed.
  std::vector<history::Term> parts;
  history::Term whole = 0;                 // Zero for ideographs.
  std::vector<history::Term> index_terms;  // An entry that holds the parts in a row has them all.
  std::vector<history::Term> names;        // Of a path or the like: each of its words, whole.
  bool is_required = false;                // Within quotes.
  bool is_date = false;
};

struct Query {
  std::vector<QueryWord> words;
  std::vector<std::string> phrases;  // As by comparable_form().
  std::vector<Date> dates;           // As in QueryDates.
  std::vector<history::Term> date_terms;

  [[nodiscard]] bool is_only_a_date() const;
  // With no day or year, a month's name is as often meant as a word.
  [[nodiscard]] bool is_only_a_month() const;
  [[nodiscard]] bool names_date_of(Time time) const;
};

// Further words are ignored, so that a set of words fits a 64-bit mask. Stop words and repeats do
// not count.
inline constexpr std::size_t max_query_words = 64;

[[nodiscard]] Query parse_query(std::string_view text);

// Without case and accents, and with each run of white space as one space.
[[nodiscard]] std::string comparable_form(std::string_view text);

}  // namespace annals::search
