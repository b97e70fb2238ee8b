// How the word index is stored. Each commit adds a segment, which lists the entries of each term
// in pages sorted by term. Segments of like size are merged, so that a search meets only a few.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "history/index/vocabulary.hpp"
#include "history/store/store.hpp"

namespace annals::history {

// A block's id and a slot in it.
using EntryId = std::int64_t;

// How often an entry holds a term: 1 and 2 are exact, 3 means 3 to 4, 4 means 5 to 8, and 5 more.
// Zero records a removal: it cancels what an older segment lists.
using Frequency = std::uint8_t;
inline constexpr int frequency_bits = 3;
inline constexpr std::uint64_t frequency_mask = (1U << frequency_bits) - 1;

struct Listed {
  EntryId entry = 0;
  Frequency frequency = 0;
};

// Use it in a transaction.
class SegmentWriter {
 public:
  explicit SegmentWriter(Store& store);

  // Terms must rise. `list` is in the order of the changes, and is left empty.
  void add(Term term, std::vector<Listed>& list);
  // Makes the segment the newest.
  void finish();

 private:
  void save_page();

  Store* store_;
  std::int64_t shelf_;
  std::int64_t size_ = 0;
  Term last_term_ = 0;
  ByteWriter page_;
  ByteWriter list_;
};

// Call these two in a transaction.
void merge_segments_if_due(Store& store);
void delete_all_segments(Store& store);

// Reads every page. Throws `damaged` if one is changed or missing.
void verify_segments(Store& store);

// A list for each of the terms, which must rise: by rising entry id, without what was taken back.
[[nodiscard]] std::vector<std::vector<Listed>> listed_under(Store& store,
                                                            std::span<const Term> terms);

// How far a packed list has been read.
struct PackedPlace {
  std::size_t bytes_read = 0;
  EntryId last = 0;
};

// A term's list as it is stored, at a byte or two an entry, to be read a range at a time.
class PackedList {
 public:
  PackedList(Store& store, Term term);
  // Of a list that came from elsewhere. Its entries must rise.
  explicit PackedList(const std::vector<Listed>& list);

  [[nodiscard]] std::size_t bytes() const;
  // What is left of it below `end`, as listed_under() gives it.
  [[nodiscard]] std::vector<Listed> take_below(EntryId end);
  void rewind();

 private:
  struct Part {
    std::string packed;
    PackedPlace place;
  };
  std::vector<Part> parts_;  // Of each segment that has the term, the oldest first.
};

}  // namespace annals::history
