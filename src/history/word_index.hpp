// The word index: which entries hold a term, and about how often.
//
// It is an FTS5 table without content or positions. An entry lists each term once, with a suffix
// for how often it occurs; that halves the writer's work and still allows BM25.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "history/block_table.hpp"
#include "history/vocabulary.hpp"

namespace annals::history {

// A block's id and a slot in it.
using EntryId = std::int64_t;

[[nodiscard]] constexpr EntryId entry_id(BlockId block, std::size_t slot) {
  return block * static_cast<EntryId>(block_slots) + static_cast<EntryId>(slot);
}
[[nodiscard]] constexpr BlockId block_of(EntryId id) {
  return id / static_cast<EntryId>(block_slots);
}
[[nodiscard]] constexpr std::size_t slot_of(EntryId id) {
  return static_cast<std::size_t>(id) % block_slots;
}

// Prompts are also found by their date. A zero is "any", but the month is always given.
[[nodiscard]] std::string date_term(Date date);

// One for each thread.
class TermCounter {
 public:
  // Fills in the entry's `words` and `terms`.
  void analyse(Entry& entry);

 private:
  void count(std::string_view word);

  Vocabulary vocabulary_;
  std::vector<std::uint32_t> counts_;  // By term; all zero between entries.
  std::vector<TermId> seen_;
};

// These take an analysed entry. Rising ids are much quicker than others.
void index_entry(Store& store, EntryId id, const Entry& entry);
void unindex_entry(Store& store, EntryId id, const Entry& entry);

// From the stored events. Call it in a transaction.
void rebuild_word_index(Store& store);
// False after a change of tokenizer.
[[nodiscard]] bool word_index_is_current(Store& store);

struct Posting {
  EntryId entry = 0;
  float frequency = 0;  // Exact up to 2, then the middle of a range.
};

// By rising entry id.
[[nodiscard]] std::vector<Posting> postings_of(Store& store, const std::string& term);

}  // namespace annals::history
