#include "history/index/vocabulary.hpp"

#include <libstemmer.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "history/index/words.hpp"

namespace annals::history {
namespace {

constexpr std::uint64_t tokenizer_version = 6;
constexpr std::size_t max_term_bytes = 64;
constexpr std::size_t max_known_words = 250'000;
constexpr std::uint64_t list_mark = std::uint64_t{1} << 63;

}  // namespace

Term exact_term(std::string_view text) {
  return std::max<Term>(hash_text(text) >> (64 - term_bits), 1);
}

Vocabulary::Vocabulary() : stemmer_(sb_stemmer_new("english", "UTF_8"), sb_stemmer_delete) {}

Vocabulary::Known& Vocabulary::place_for(Hash word) {
  const std::size_t mask = known_.size() - 1;
  std::size_t index = word & mask;
  while (known_[index].word != word && known_[index].terms != 0) index = (index + 1) & mask;
  return known_[index];
}

Vocabulary::Known& Vocabulary::remember(Known known) {
  // The table is kept at most half full.
  if (2 * ++known_count_ > known_.size()) {
    for (const Known& old : std::exchange(known_, std::vector<Known>(2 * known_.size()))) {
      if (old.terms != 0) place_for(old.word) = old;
    }
  }
  return place_for(known.word) = known;
}

std::span<const Term> Vocabulary::terms_of(std::string_view word, Hash hash) {
  const Known* known = &place_for(hash);
  if (known->terms == 0) known = &remember({hash, work_out(word)});
  if ((known->terms & list_mark) == 0) return {&known->terms, 1};
  return std::span(lists_).subspan(known->terms & UINT32_MAX, (known->terms & ~list_mark) >> 32);
}

std::uint64_t Vocabulary::work_out(std::string_view word) {
  // Start the cache afresh when it is full, to bound its memory.
  if (known_count_ > max_known_words || lists_.size() > 4 * max_known_words) {
    std::ranges::fill(known_, Known());
    known_count_ = 0;
    lists_.clear();
  }
  split_identifier(word, parts_);
  if (parts_.size() == 1) return term_of_whole(parts_.front().in(word));

  const std::size_t first = lists_.size();
  std::string whole;
  for (const TextRange part : parts_) {
    lists_.push_back(term_of_part(part.in(word)));
    whole += part.in(word);
  }
  if (!parts_.empty()) lists_.push_back(term_of_whole(whole));
  return list_mark | (lists_.size() - first) << 32 | first;
}

// Stemming is slow, and new identifiers are mostly made of known parts.
Term Vocabulary::term_of_part(std::string_view part) {
  const Hash hash = hash_text(part, 1);  // The seed keeps parts apart from whole words.
  const Term known = place_for(hash).terms;
  if (known != 0 || known_count_ > 2 * max_known_words) {
    return known != 0 ? known : term_of_whole(part);
  }
  return remember({hash, term_of_whole(part)}).terms;
}

Term Vocabulary::term_of_whole(std::string_view word) {
  std::string term = fold(word.substr(0, character_start(word, 4 * max_term_bytes)));
  std::erase(term, ' ');  // A few ligatures fold to several words.
  term.resize(character_start(term, max_term_bytes));
  // The stemmer is for English, so only words of a to z go through it.
  if (term.size() < 3 || !std::ranges::all_of(term, is_lower)) return exact_term(term);

  const sb_symbol* stem =
      sb_stemmer_stem(stemmer_.get(), reinterpret_cast<const sb_symbol*>(term.data()),
                      static_cast<int>(term.size()));
  return exact_term({reinterpret_cast<const char*>(stem),
                     static_cast<std::size_t>(sb_stemmer_length(stemmer_.get()))});
}

Hash Vocabulary::version() {
  Hash version = hash_number(tokenizer_version);
  // Words whose stems differ between releases of Snowball.
  for (const char* word :
       {"added", "geologist", "organization", "university", "pasted", "evening"}) {
    version = hash_number(term_of_whole(word), version);
  }
  return version;
}

}  // namespace annals::history
