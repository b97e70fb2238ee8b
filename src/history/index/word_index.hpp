// The word index: which entries hold a term, and about how often. It has no positions; a search
// checks those against the text of its best candidates.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "history/index/segments.hpp"
#include "history/store/block_table.hpp"

namespace annals::history {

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
[[nodiscard]] Term date_term(Date date);

// One for each thread.
class TermCounter {
 public:
  // Fills in the entry's `words` and `terms`.
  void analyse(Entry& entry);

 private:
  void count(Term term);
  [[nodiscard]] std::size_t place_for(Term term) const;

  Vocabulary vocabulary_;
  // A hash table of terms and their counts; see word_index.cpp. It is empty between entries.
  std::vector<std::uint64_t> counts_ = std::vector<std::uint64_t>(2048);
  std::vector<std::size_t> used_;  // Places in it.
};

// Gathers changes to the index. Use it in a transaction, and flush before the end.
class WordIndexWriter {
 public:
  explicit WordIndexWriter(Store& store) : store_(&store) {}

  // These take an analysed entry.
  void add(EntryId id, const Entry& entry) { note(id, entry, frequency_mask); }
  void remove(EntryId id, const Entry& entry) { note(id, entry, 0); }
  void flush();

 private:
  // `kept_of_frequency` masks the frequency: all ones to add, zero to remove.
  void note(EntryId id, const Entry& entry, std::uint64_t kept_of_frequency);

  Store* store_;
  std::vector<EntryId> entries_;
  std::vector<std::uint64_t> changes_;  // Each a term, a place in `entries_` and a frequency.
  std::vector<std::uint64_t> spare_;    // For sorting them.
};

// From the stored events. Call it in a transaction.
void rebuild_word_index(Store& store);
// False after a change of tokenizer.
[[nodiscard]] bool word_index_is_current(Store& store);

struct Posting {
  EntryId entry = 0;
  float frequency = 0;  // Exact up to 2, then the middle of a range.
};

// Each once, rising.
[[nodiscard]] std::vector<BlockId> blocks_listed_in(const std::vector<Posting>& postings);

// By rising entry id.
[[nodiscard]] std::vector<Posting> postings_of(Store& store, Term term);
// Likewise, of the entries that have at least one of the terms.
[[nodiscard]] std::vector<Posting> postings_of_any(Store& store, const std::vector<Term>& terms);
// The terms must rise. It reads each page of the index once.
[[nodiscard]] std::vector<std::vector<Posting>> postings_of_each(Store& store,
                                                                 std::span<const Term> terms);

// The postings of some terms, a range of blocks at a time, so that those of a common word are never
// all unpacked at once.
class PostingWindows {
 public:
  // Each window has about `window_bytes` of the packed lists, which is at most as many postings.
  PostingWindows(Store& store, const std::vector<Term>& terms, std::size_t window_bytes);

  [[nodiscard]] std::size_t count() const { return ends_.size(); }
  // By rising blocks. It may be called again.
  void for_each(const std::function<void()>& visit);
  // Of the window that is being visited.
  [[nodiscard]] const std::vector<Posting>& of(Term term) const { return unpacked_.at(term); }

 private:
  std::map<Term, PackedList> packed_;
  std::map<Term, std::vector<Posting>> unpacked_;
  std::vector<EntryId> ends_;
};

}  // namespace annals::history
