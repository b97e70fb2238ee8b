// Turns words into terms: folded, stemmed, and for an identifier both whole and in parts.
// Most words recur, so each is worked out once. One Vocabulary serves one thread.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "base/pattern.hpp"

struct sb_stemmer;

namespace annals::history {

// The hash of a term's text, and never zero. Should two terms share one, a search has a few more
// candidates to rule out.
using Term = std::uint64_t;
inline constexpr int term_bits = 40;

// For text that needs no folding or stemming.
[[nodiscard]] Term exact_term(std::string_view text);

class Vocabulary {
 public:
  Vocabulary();

  // One term for each part of split_identifier(word); then, if there are several, one for the
  // whole. Valid until the next call.
  [[nodiscard]] std::span<const Term> terms_of(std::string_view word) {
    return terms_of(word, hash_text(word));
  }
  // The same in two steps, between which the processor fetches what the second needs.
  [[nodiscard]] Hash prefetch(std::string_view word) const {
    const Hash hash = hash_text(word);
    __builtin_prefetch(&known_[hash & (known_.size() - 1)]);
    return hash;
  }
  [[nodiscard]] std::span<const Term> terms_of(std::string_view word, Hash hash);
  // The term for `word` taken as one part.
  [[nodiscard]] Term term_of_whole(std::string_view word);

  // Differs when the same text could give other terms: after a change here, or in a library.
  [[nodiscard]] Hash version();

 private:
  // A slot of the cache, a hash table with linear probing. Four fit in a processor cache line.
  struct Known {
    Hash word = 0;
    // Zero:          the slot is empty.
    // Top bit clear: the word's one term.
    // Top bit set:   count (bits 32-62) and offset (bits 0-31) of its terms in `lists_`.
    std::uint64_t terms = 0;
  };

  [[nodiscard]] Known& place_for(Hash word);
  Known& remember(Known known);
  [[nodiscard]] std::uint64_t work_out(std::string_view word);
  [[nodiscard]] Term term_of_part(std::string_view part);

  std::shared_ptr<sb_stemmer> stemmer_;
  std::vector<Known> known_ = std::vector<Known>(256);
  std::size_t known_count_ = 0;
  std::vector<Term> lists_;
  std::vector<TextRange> parts_;
};

}  // namespace annals::history
