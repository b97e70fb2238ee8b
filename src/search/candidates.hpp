// Scores every entry that the word index offers for a query, without reading any text.
//
// An entry's score is its own BM25, raised by what else its session holds. All statistics come from
// the sessions searched, so another workspace never changes a ranking.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "history/index/word_index.hpp"
#include "search/plan.hpp"
#include "search/query.hpp"

namespace annals::search {

// BM25's weight for so many occurrences, in a text of that length relative to the mean.
[[nodiscard]] float bm25(float frequency, float relative_length);

// The entries that hold the word whole, or hold all of its parts.
[[nodiscard]] std::vector<history::Posting> postings_of_word(history::Store& store,
                                                             const QueryWord& word);

struct Candidate {
  history::EntryId entry = 0;
  float score = 0;
  std::uint32_t session = 0;  // Its index in the plan.
};

// The headers of the plan's blocks, loaded as each word's postings need them.
class BlockDirectory {
 public:
  struct Listing {
    history::BlockHeader header;
    std::uint32_t session = 0;  // Its index in the plan.
  };

  BlockDirectory(history::Store& store, const SearchPlan& plan);
  void load(const std::vector<history::Posting>& postings);
  // Of a block that was loaded. Null if it is outside the plan.
  [[nodiscard]] const Listing* find(history::BlockId id);

 private:
  history::Store* store_;
  std::vector<std::pair<history::SessionId, std::uint32_t>> index_of_session_;  // Sorted.
  std::unordered_map<history::BlockId, std::optional<Listing>> listings_;
  history::BlockId last_id_ = 0;
  const Listing* last_ = nullptr;
};

struct Candidates {
  std::vector<Candidate> entries;   // In no order.
  std::uint64_t unknown_words = 0;  // As in Findings.
};

// Incomplete if the plan's stop came.
[[nodiscard]] Candidates score_candidates(history::Store& store, const SearchPlan& plan,
                                          const Query& query, BlockDirectory& directory);

}  // namespace annals::search
