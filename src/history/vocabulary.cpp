#include "history/vocabulary.hpp"

#include <libstemmer.h>

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "history/words.hpp"

namespace annals::history {
namespace {

constexpr std::uint64_t tokenizer_version = 1;
constexpr std::size_t max_term_bytes = 64;
constexpr std::size_t max_cached_words = 200'000;

}  // namespace

std::uint32_t StringTable::intern(std::string_view text) {
  const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(text));
  const std::size_t mask = slots_.size() - 1;
  std::size_t index = hash & mask;
  for (; slots_[index].number_plus_one != 0; index = (index + 1) & mask) {
    const Slot slot = slots_[index];
    if (slot.hash == hash && (*this)[slot.number_plus_one - 1] == text) {
      return slot.number_plus_one - 1;
    }
  }
  bytes_ += text;
  ends_.push_back(static_cast<std::uint32_t>(bytes_.size()));
  const auto count = static_cast<std::uint32_t>(size());
  slots_[index] = {hash, count};
  if (2 * size() > slots_.size()) grow();
  return count - 1;
}

void StringTable::grow() {
  std::vector<Slot> larger(2 * slots_.size());
  const std::size_t mask = larger.size() - 1;
  for (const Slot slot : slots_) {
    if (slot.number_plus_one == 0) continue;
    std::size_t index = slot.hash & mask;
    while (larger[index].number_plus_one != 0) index = (index + 1) & mask;
    larger[index] = slot;
  }
  slots_.swap(larger);
}

Vocabulary::Vocabulary() : stemmer_(sb_stemmer_new("english", "UTF_8"), sb_stemmer_delete) {}

std::span<const TermId> Vocabulary::terms_of(std::string_view word) {
  const std::uint32_t number = words_.intern(word);
  if (number + 1 == word_ends_.size()) learn(word);
  return {word_terms_.data() + word_ends_[number], word_ends_[number + 1] - word_ends_[number]};
}

void Vocabulary::learn(std::string_view word) {
  split_identifier(word, parts_);
  std::string whole;
  for (const Span part : parts_) {
    const std::string_view text = word.substr(part.begin, part.end - part.begin);
    word_terms_.push_back(term_of_whole(text));
    whole += text;
  }
  if (parts_.size() > 1) word_terms_.push_back(term_of_whole(whole));
  word_ends_.push_back(static_cast<std::uint32_t>(word_terms_.size()));
}

TermId Vocabulary::term_of_whole(std::string_view word) {
  std::string term = fold(word.substr(0, character_start(word, 4 * max_term_bytes)));
  std::erase(term, ' ');  // A few ligatures fold to several words.
  term.resize(character_start(term, max_term_bytes));
  if (term.size() < 3 || !std::ranges::all_of(term, is_lower)) return terms_.intern(term);

  const sb_symbol* stem =
      sb_stemmer_stem(stemmer_.get(), reinterpret_cast<const sb_symbol*>(term.data()),
                      static_cast<int>(term.size()));
  return terms_.intern({reinterpret_cast<const char*>(stem),
                        static_cast<std::size_t>(sb_stemmer_length(stemmer_.get()))});
}

bool Vocabulary::forget_if_large() {
  if (words_.size() < max_cached_words && word_terms_.size() < 8 * max_cached_words) return false;
  *this = Vocabulary();
  return true;
}

Hash Vocabulary::version() {
  Hash version = hash_number(tokenizer_version);
  // Words whose stems differ between releases of Snowball.
  for (const char* word :
       {"added", "geologist", "organization", "university", "pasted", "evening"}) {
    version = hash_text(text(term_of_whole(word)), version);
  }
  return version;
}

}  // namespace annals::history
