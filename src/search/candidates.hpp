// Scores every entry that the word index offers for a query, without reading any text.
//
// An entry's score is its own BM25, raised by what else its session holds. All statistics come from
// the sessions searched, so another workspace never changes a ranking.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <tuple>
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

// Adds one word's matches to those of the words before. Both lists rise by `entry_of`, and so does
// the result. Where both have an entry, `add(match, earlier)` joins them.
template <class Match>
[[nodiscard]] std::vector<Match> merged_by_entry(const std::vector<Match>& earlier,
                                                 std::vector<Match> matches, const auto& entry_of,
                                                 const auto& add) {
  if (earlier.empty()) return matches;
  std::vector<Match> both;
  both.reserve(earlier.size() + matches.size());
  auto known = earlier.begin();
  for (Match& match : matches) {
    for (; known != earlier.end() && entry_of(*known) < entry_of(match); ++known)
      both.push_back(*known);
    if (known != earlier.end() && entry_of(*known) == entry_of(match)) add(match, *known++);
    both.push_back(match);
  }
  both.insert(both.end(), known, earlier.end());
  return both;
}

struct Candidate {
  history::EntryId entry = 0;
  float score = 0;
  std::uint32_t session = 0;  // Its index in the plan.
};

// On equal scores the older session goes first, as it may hold the original.
inline constexpr auto ranks_below = [](const Candidate& a, const Candidate& b) {
  return std::tie(a.score, a.session, b.entry) < std::tie(b.score, b.session, a.entry);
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
  void load_blocks(std::vector<history::BlockId> ids);
  void clear();
  // Of a block that was loaded. Null if it is outside the plan.
  [[nodiscard]] const Listing* find(history::BlockId id);

 private:
  history::Store* store_;
  std::vector<std::pair<history::SessionId, std::uint32_t>> index_of_session_;  // Sorted.
  std::unordered_map<history::BlockId, std::optional<Listing>> listings_;
  history::BlockId last_id_ = 0;
  const Listing* last_ = nullptr;
};

// Goes through the postings three times: to weigh the words, to weigh the sessions, and to choose
// the best entries. So its memory depends on the number of sessions, and hardly on that of the
// matches.
class Scorer {
 public:
  // All must outlive it. It is incomplete if the plan's stop came.
  Scorer(history::Store& store, const SearchPlan& plan, const Query& query,
         BlockDirectory& directory);

  // The best of those not yet given, in no order. Empty at the end.
  [[nodiscard]] std::vector<Candidate> next_best();
  // As in Findings.
  [[nodiscard]] std::uint64_t unknown_words() const;

 private:
  // A word of the query, or a date that stands for one.
  struct Sought {
    const QueryWord* word = nullptr;
    history::Term date = 0;
    float weight = 1;
    bool is_required = false;
    double holding = 0;  // Entries.
    float importance = 0;
  };
  struct Tally {
    Candidate candidate;
    float covered = 0;  // The importance of the words that it has.
    int required = 0;
  };
  struct SessionScore {
    float score = 0;
    bool is_on_date = false;
    std::array<float, 3> best{};  // Of its entries, falling.
  };

  void for_each_window(const std::function<void()>& visit);
  [[nodiscard]] std::vector<history::Posting> postings_for(const Sought& sought);
  void weigh_words(const Query& query);
  void add_to_sessions(const std::vector<float>& frequencies, float weight);
  void weigh_sessions();
  [[nodiscard]] std::vector<Tally> matches_of(const Sought& sought);
  // With their own scores, not yet raised by their sessions'.
  [[nodiscard]] const std::vector<Tally>& tallies_in_window();
  [[nodiscard]] Candidate blended(Candidate candidate) const;

  const SearchPlan* plan_;
  BlockDirectory* directory_;
  history::PostingWindows windows_;
  std::vector<Sought> sought_;
  double entries_ = 0;
  std::array<float, 256> relative_lengths_{};  // By length class.
  std::vector<SessionScore> sessions_;
  float importance_in_all_ = 0;
  float best_entry_ = 0;
  float best_session_ = 0;
  std::optional<std::vector<Tally>> tallies_;  // Of the window, by rising entry id.
  std::size_t batch_size_;
  std::optional<Candidate> last_given_;
  bool has_more_ = true;
};

}  // namespace annals::search
