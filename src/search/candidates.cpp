#include "search/candidates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace annals::search {
namespace {

using history::Posting;

constexpr float k1 = 1.2F;               // BM25's k1.
constexpr float length_penalty = 0.75F;  // BM25's b.
// How much a session raises its entries' scores: for its second and third best entries, and for
// the BM25 of all its prompts and replies as one document.
constexpr float support_boost = 1;
constexpr float talk_boost = 0.7F;
constexpr float date_word_weight = 0.2F;  // A date in a query is seldom a word of the text.
constexpr float date_boost = 2;  // Triples the score in sessions with a prompt on that date.

// By EventKind: prompt, reply, reasoning, call, result, todo, compaction, notice. What was said
// outranks what a tool printed, and a summary only repeats.
constexpr std::array<float, 8> kind_weights{1.25F, 1.2F, 1, 0.9F, 0.8F, 0.9F, 0.85F, 0.9F};

float idf(double among, double holding) {
  return static_cast<float>(std::log(1 + (among - holding + 0.5) / (holding + 0.5)));
}

std::vector<Posting> in_both(const std::vector<Posting>& some, const std::vector<Posting>& others) {
  std::vector<Posting> both;
  auto other = others.begin();
  for (const Posting& posting : some) {
    while (other != others.end() && other->entry < posting.entry) ++other;
    if (other != others.end() && other->entry == posting.entry) {
      both.push_back({posting.entry, std::min(posting.frequency, other->frequency)});
    }
  }
  return both;
}

std::vector<Posting> in_either(const std::vector<Posting>& preferred,
                               const std::vector<Posting>& others) {
  std::vector<Posting> either;
  std::ranges::set_union(preferred, others, std::back_inserter(either), {}, &Posting::entry,
                         &Posting::entry);
  return either;
}

std::vector<Posting> with_all(history::Store& store, const std::vector<history::Term>& terms) {
  std::vector<Posting> postings = history::postings_of(store, terms.front());
  for (std::size_t i = 1; i < terms.size() && !postings.empty(); ++i) {
    postings = in_both(postings, history::postings_of(store, terms[i]));
  }
  return postings;
}

class Scorer {
 public:
  Scorer(const SearchPlan& plan, BlockDirectory& directory)
      : plan_(&plan), directory_(&directory), sessions_(plan.sessions.size()) {
    for (const history::SessionSize& session : plan.sessions) {
      entries_ += static_cast<double>(session.searchable);
      words_ += static_cast<double>(session.words);
    }
    words_ = std::max(words_, 1.0);
    for (std::size_t length = 0; length < relative_lengths_.size(); ++length) {
      relative_lengths_.at(length) = static_cast<float>(
          history::EntryMeta::words_in(static_cast<std::uint8_t>(length)) * entries_ / words_);
    }
  }

  // Returns whether any entry has it.
  bool add_word(const std::vector<Posting>& postings, float weight, bool is_required) {
    directory_->load(postings);
    std::vector<float> talk_frequencies(sessions_.size());
    std::vector<Tally> matches;
    double holding = 0;
    for (const Posting& posting : postings) {
      const BlockDirectory::Listing* block = directory_->find(history::block_of(posting.entry));
      if (block == nullptr) continue;
      ++holding;
      const auto meta = history::EntryMeta::at(block->header.meta, history::slot_of(posting.entry));
      if (meta.kind == EventKind::prompt || meta.kind == EventKind::reply)
        talk_frequencies[block->session] += posting.frequency;
      if (!plan_->filter.admits(meta)) continue;
      const float score = bm25(posting.frequency, relative_lengths_.at(meta.length_class)) *
                          kind_weights.at(static_cast<std::size_t>(meta.kind));
      matches.push_back(
          {.candidate = {.entry = posting.entry, .score = score, .session = block->session},
           .required = is_required ? 1 : 0});
    }
    const float importance = weight * idf(entries_, holding);
    for (Tally& match : matches) {
      match.candidate.score *= importance;
      match.covered = importance;
    }
    importance_in_all_ += holding > 0 ? importance : 0;
    required_in_all_ += is_required ? 1 : 0;
    merge(std::move(matches));
    add_to_sessions(talk_frequencies, weight);
    return holding > 0;
  }

  void add_date(const std::vector<Posting>& prompts) {
    directory_->load(prompts);
    for (const Posting& prompt : prompts) {
      const BlockDirectory::Listing* block = directory_->find(history::block_of(prompt.entry));
      if (block != nullptr) sessions_[block->session].is_on_date = true;
    }
  }

  // The final scores: each entry's, scaled by its session's, both relative to the best.
  [[nodiscard]] std::vector<Candidate> blend() {
    std::erase_if(tallies_,
                  [this](const Tally& tally) { return tally.required < required_in_all_; });
    float best_entry = std::numeric_limits<float>::min();
    float best_session = best_entry;
    for (Tally& tally : tallies_) {
      // Having most of the query counts for more than having one word of it often.
      tally.candidate.score *= tally.covered / importance_in_all_;
      best_entry = std::max(best_entry, tally.candidate.score);
      sessions_[tally.candidate.session].note_entry(tally.candidate.score);
      best_session = std::max(best_session, sessions_[tally.candidate.session].score);
    }
    std::vector<Candidate> candidates;
    candidates.reserve(tallies_.size());
    for (const Tally& tally : tallies_) {
      Candidate& candidate = candidates.emplace_back(tally.candidate);
      const SessionScore& session = sessions_[candidate.session];
      const float support = (session.best[1] + session.best[2]) / best_entry;
      candidate.score *=
          (1 + support_boost * support + talk_boost * session.score / best_session) / best_entry;
      if (session.is_on_date) candidate.score *= 1 + date_boost;
    }
    return candidates;
  }

 private:
  struct Tally {
    Candidate candidate;
    float covered = 0;  // The importance of the words that it has.
    int required = 0;
  };
  struct SessionScore {
    float score = 0;
    bool is_on_date = false;
    std::array<float, 3> best{};  // Of its entries, falling.

    void note_entry(float entry) {
      for (float& known : best) {
        if (entry > known) std::swap(entry, known);
      }
    }
  };

  // Adds one word's matches to the tallies. Both are sorted by entry.
  void merge(std::vector<Tally> matches) {
    if (tallies_.empty()) {
      tallies_ = std::move(matches);
      return;
    }
    std::vector<Tally> merged;
    merged.reserve(tallies_.size() + matches.size());
    auto known = tallies_.begin();
    for (Tally& match : matches) {
      for (; known != tallies_.end() && known->candidate.entry < match.candidate.entry; ++known) {
        merged.push_back(*known);
      }
      if (known != tallies_.end() && known->candidate.entry == match.candidate.entry) {
        match.candidate.score += known->candidate.score;
        match.covered += known->covered;
        match.required += (known++)->required;
      }
      merged.push_back(match);
    }
    merged.insert(merged.end(), known, tallies_.end());
    tallies_ = std::move(merged);
  }

  // BM25 again, with what was said in each session as one document.
  void add_to_sessions(const std::vector<float>& frequencies, float weight) {
    const auto count = static_cast<double>(sessions_.size());
    const auto holding =
        std::ranges::count_if(frequencies, [](float frequency) { return frequency > 0; });
    const float importance = weight * idf(count, static_cast<double>(holding));
    for (std::size_t i = 0; i < sessions_.size(); ++i) {
      const auto relative_length =
          static_cast<double>(plan_->sessions[i].searchable) * count / std::max(entries_, 1.0);
      sessions_[i].score += importance * bm25(frequencies[i], static_cast<float>(relative_length));
    }
  }

  const SearchPlan* plan_;
  BlockDirectory* directory_;
  double entries_ = 0;
  double words_ = 0;
  std::array<float, 256> relative_lengths_{};  // By length class.
  std::vector<SessionScore> sessions_;
  std::vector<Tally> tallies_;  // By rising entry id.
  float importance_in_all_ = 0;
  int required_in_all_ = 0;
};

}  // namespace

float bm25(float frequency, float relative_length) {
  return frequency * (k1 + 1) /
         (frequency + k1 * (1 - length_penalty + length_penalty * relative_length));
}

std::vector<Posting> postings_of_word(history::Store& store, const QueryWord& word) {
  std::vector<Posting> by_parts = with_all(store, word.index_terms);
  if (word.index_terms.size() == 1 || word.whole == 0) return by_parts;
  if (!word.names.empty() && word.names != word.parts) {
    by_parts = in_either(by_parts, with_all(store, word.names));
  }
  // The parts may lie apart, so they count for less than the whole.
  for (Posting& posting : by_parts) posting.frequency = 0.5F;
  return in_either(history::postings_of(store, word.whole), by_parts);
}

BlockDirectory::BlockDirectory(history::Store& store, const SearchPlan& plan) : store_(&store) {
  for (const history::SessionSize& session : plan.sessions)
    index_of_session_.emplace_back(session.id, index_of_session_.size());
  std::ranges::sort(index_of_session_);
}

void BlockDirectory::load(const std::vector<Posting>& postings) {
  std::vector<history::BlockId> ids = history::blocks_listed_in(postings);
  // Fetch only new blocks. One outside the plan keeps its empty listing.
  std::erase_if(ids, [this](history::BlockId id) { return !listings_.try_emplace(id).second; });
  for (history::BlockHeader& header : history::find_blocks(*store_, ids)) {
    const auto found = std::ranges::lower_bound(index_of_session_, std::pair(header.session, 0U));
    std::optional<Listing>& listing = listings_[header.id];
    if (found != index_of_session_.end() && found->first == header.session)
      listing = {std::move(header), found->second};
  }
}

const BlockDirectory::Listing* BlockDirectory::find(history::BlockId id) {
  if (id == last_id_) return last_;  // Postings of one block come together.
  const std::optional<Listing>& listing = listings_.at(id);
  last_id_ = id;
  return last_ = listing ? &*listing : nullptr;
}

Candidates score_candidates(history::Store& store, const SearchPlan& plan, const Query& query,
                            BlockDirectory& directory) {
  Scorer scorer(plan, directory);
  std::uint64_t unknown_words = 0;
  for (std::size_t at = 0; at < query.words.size(); ++at) {
    const QueryWord& word = query.words[at];
    if (plan.stop.requested()) return {};
    const bool is_minor = word.is_date && !query.is_only_a_date();
    if (!scorer.add_word(postings_of_word(store, word), is_minor ? date_word_weight : 1,
                         word.is_required))
      unknown_words |= std::uint64_t{1} << at;
  }
  for (const history::Term date : query.date_terms) {
    const std::vector<Posting> prompts = history::postings_of(store, date);
    scorer.add_date(prompts);
    if (query.is_only_a_date()) scorer.add_word(prompts, date_word_weight, false);
  }
  return {scorer.blend(), unknown_words};
}

}  // namespace annals::search
