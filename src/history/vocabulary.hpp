// Turns words into terms: folded, stemmed, and for an identifier both whole and in parts.
// Most words recur, so each is worked out once. One Vocabulary serves one thread.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "base/pattern.hpp"

struct sb_stemmer;

namespace annals::history {

// Numbers distinct strings from 0, in the order that they are first seen.
class StringTable {
 public:
  [[nodiscard]] std::uint32_t intern(std::string_view text);
  [[nodiscard]] std::string_view operator[](std::uint32_t number) const {
    return {bytes_.data() + ends_[number], ends_[number + 1] - ends_[number]};
  }
  [[nodiscard]] std::size_t size() const { return ends_.size() - 1; }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number_plus_one = 0;
  };
  void grow();

  std::vector<Slot> slots_ = std::vector<Slot>(256);
  std::vector<std::uint32_t> ends_{0};
  std::string bytes_;
};

using TermId = std::uint32_t;

class Vocabulary {
 public:
  Vocabulary();

  // One term for each part of split_identifier(word); then, if there are several, one for the
  // whole. Valid until the next call.
  [[nodiscard]] std::span<const TermId> terms_of(std::string_view word);
  // The term for `word` taken as one part.
  [[nodiscard]] TermId term_of_whole(std::string_view word);
  [[nodiscard]] TermId id_of(std::string_view term) { return terms_.intern(term); }
  [[nodiscard]] std::string_view text(TermId term) const { return terms_[term]; }
  [[nodiscard]] std::size_t term_count() const { return terms_.size(); }

  // Bounds the memory. Term ids from before are void if it returns true.
  bool forget_if_large();

  // Differs when the same text could give other terms: after a change here, or in a library.
  [[nodiscard]] Hash version();

 private:
  void learn(std::string_view word);

  std::shared_ptr<sb_stemmer> stemmer_;
  StringTable words_;
  StringTable terms_;
  std::vector<TermId> word_terms_;
  std::vector<std::uint32_t> word_ends_{0};  // In word_terms_, by word.
  std::vector<Span> parts_;
};

}  // namespace annals::history
