// The vectors of prompts and replies, kept by block. Like the word index they are derived from
// stored, redacted text, and go whenever that text changes.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <vector>

#include "base/text_range.hpp"
#include "history/store/sessions.hpp"

namespace annals::history {

// A piece of an entry's text, and its vector at 8 bits a number.
struct PassageVector {
  std::size_t slot = 0;
  TextRange range;
  float scale = 0;
  std::string_view numbers;

  // The cosine, if `other` is a unit vector.
  [[nodiscard]] float dot(std::span<const float> other) const;
};

// Appends to the body of a block's row.
void append_vector(std::string& body, std::size_t slot, TextRange range,
                   std::span<const float> vector);
// Throws `damaged` if the body has changed since it was written.
void for_each_vector(std::string_view body, const std::function<void(const PassageVector&)>& visit);

// Of the sessions whose ids `is_wanted`, in no order.
using VectorVisitor = std::function<void(SessionId, BlockId, const PassageVector&)>;
void scan_vectors(Store& store, const std::function<bool(SessionId)>& is_wanted,
                  const VectorVisitor& visit);

struct Neighbour {
  float cosine = 0;
  SessionId session = 0;
  BlockId block = 0;
  std::size_t slot = 0;
  TextRange range;
};

// How near the passages of those sessions are to a unit vector, in no order. A server gives only
// the nearest thousand, and the nearest of each session.
[[nodiscard]] std::vector<Neighbour> compare_vectors(Store& store,
                                                     const std::set<SessionId>& sessions,
                                                     std::span<const float> vector);

// In entries.
struct VectorCoverage {
  std::int64_t embedded = 0;
  std::int64_t in_all = 0;

  [[nodiscard]] bool is_complete() const { return embedded >= in_all; }
  [[nodiscard]] std::int64_t percent() const {
    return is_complete() ? 100 : 100 * embedded / in_all;
  }
};

[[nodiscard]] VectorCoverage vector_coverage(Store& store, const Scope& scope);
// False if they were made by another model, or from other passages, or a server lacks pgvector.
[[nodiscard]] bool vectors_are_current(Store& store);
[[nodiscard]] Hash vectors_version();
void verify_vectors(Store& store);

// Call these in a transaction.
void delete_vectors_of(Store& store, BlockId block);
void delete_all_vectors(Store& store);

}  // namespace annals::history
