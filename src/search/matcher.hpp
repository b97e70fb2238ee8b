// Checks a query against an event's text, which shows what the word index cannot: whether parts
// and phrases are in a row, how near the words are, and which passage they stand in.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "history/index/vocabulary.hpp"
#include "search/query.hpp"
#include "search/search.hpp"

namespace annals::search {

struct TextMatch {
  std::uint64_t words = 0;  // A bit for each of the query's that is there.
  float closeness = 0;      // The share of the query's neighbouring words that are neighbours here.
  Snippet snippet;
  std::vector<Hash> passages;  // Of runs of words around the matches; sorted.
  std::optional<Hash> whole;   // The text as one such run, if it is too short for any.
};

// One for each thread.
class Matcher {
 public:
  explicit Matcher(const Query& query);

  // Empty if the text has none of the words, or lacks a phrase.
  [[nodiscard]] std::optional<TextMatch> match(std::string_view text);

 private:
  struct Occurrence {
    TextRange span;
    std::size_t word;
  };
  struct Part {
    history::Term term;
    std::size_t begin;
  };

  [[nodiscard]] std::vector<Occurrence> find_words(std::string_view text);
  void note_ends(history::Term term, TextRange span, bool is_part, std::vector<Occurrence>& found);
  void note_name(history::Term term, TextRange span, std::vector<Occurrence>& found);

  const Query* query_;
  history::Vocabulary vocabulary_;
  std::bitset<1024> may_be_in_query_;  // A quick filter, by the low bits of a term.
  std::vector<Part> run_;              // The latest parts, as long as each may be in the query.
  std::vector<Part> names_;            // Likewise, the latest whole words.
  std::vector<TextRange> spans_;
};

// Whether `later` repeats a passage of `earlier`.
[[nodiscard]] bool quotes(const TextMatch& later, const TextMatch& earlier);

}  // namespace annals::search
