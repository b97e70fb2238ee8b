#include "search/candidates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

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

using Lookup = std::function<std::vector<Posting>(history::Term)>;

std::vector<Posting> with_all(const Lookup& lookup, const std::vector<history::Term>& terms) {
  std::vector<Posting> postings = lookup(terms.front());
  for (std::size_t i = 1; i < terms.size() && !postings.empty(); ++i)
    postings = in_both(postings, lookup(terms[i]));
  return postings;
}

bool has_parts(const QueryWord& word) { return word.index_terms.size() > 1 && word.whole != 0; }

bool has_other_names(const QueryWord& word) {
  return !word.names.empty() && word.names != word.parts;
}

std::vector<Posting> looked_up(const Lookup& lookup, const QueryWord& word) {
  std::vector<Posting> by_parts = with_all(lookup, word.index_terms);
  if (!has_parts(word)) return by_parts;
  if (has_other_names(word)) by_parts = in_either(by_parts, with_all(lookup, word.names));
  // The parts may lie apart, so they count for less than the whole.
  for (Posting& posting : by_parts) posting.frequency = 0.5F;
  return in_either(lookup(word.whole), by_parts);
}

// All that looked_up() asks for, and the dates.
std::vector<history::Term> terms_in(const Query& query) {
  std::vector<history::Term> terms = query.date_terms;
  for (const QueryWord& word : query.words) {
    terms.insert(terms.end(), word.index_terms.begin(), word.index_terms.end());
    if (!has_parts(word)) continue;
    terms.push_back(word.whole);
    if (has_other_names(word)) terms.insert(terms.end(), word.names.begin(), word.names.end());
  }
  return terms;
}

}  // namespace

float bm25(float frequency, float relative_length) {
  return frequency * (k1 + 1) /
         (frequency + k1 * (1 - length_penalty + length_penalty * relative_length));
}

std::vector<Posting> postings_of_word(history::Store& store, const QueryWord& word) {
  return looked_up([&](history::Term term) { return history::postings_of(store, term); }, word);
}

BlockDirectory::BlockDirectory(history::Store& store, const SearchPlan& plan) : store_(&store) {
  for (const history::SessionSize& session : plan.sessions)
    index_of_session_.emplace_back(session.id, index_of_session_.size());
  std::ranges::sort(index_of_session_);
}

void BlockDirectory::load(const std::vector<Posting>& postings) {
  load_blocks(history::blocks_listed_in(postings));
}

void BlockDirectory::clear() {
  listings_.clear();
  last_id_ = 0;
  last_ = nullptr;
}

void BlockDirectory::load_blocks(std::vector<history::BlockId> ids) {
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

Scorer::Scorer(history::Store& store, const SearchPlan& plan, const Query& query,
               BlockDirectory& directory)
    : plan_(&plan),
      directory_(&directory),
      windows_(store, terms_in(query), plan.window_postings),
      sessions_(plan.sessions.size()),
      batch_size_(std::max<std::size_t>(plan.window_postings / 4, 1)) {
  double words = 0;
  for (const history::SessionSize& session : plan.sessions) {
    entries_ += static_cast<double>(session.searchable);
    words += static_cast<double>(session.words);
  }
  for (std::size_t length = 0; length < relative_lengths_.size(); ++length) {
    relative_lengths_.at(length) =
        static_cast<float>(history::EntryMeta::words_in(static_cast<std::uint8_t>(length)) *
                           entries_ / std::max(words, 1.0));
  }
  const bool is_only_a_month = query.is_only_a_month();
  for (const QueryWord& word : query.words) {
    const bool is_minor = word.is_date && !is_only_a_month;
    sought_.push_back({.word = &word,
                       .weight = is_minor ? date_word_weight : 1,
                       .is_required = word.is_required});
  }
  for (const history::Term date : query.date_terms) {
    if (query.is_only_a_date())
      sought_.push_back({.date = date, .weight = is_only_a_month ? date_word_weight : 1});
  }
  weigh_words(query);
  weigh_sessions();
}

void Scorer::for_each_window(const std::function<void()>& visit) {
  windows_.for_each([&] {
    if (windows_.count() > 1) {
      directory_->clear();
      tallies_.reset();
    }
    if (!plan_->stop.requested()) visit();
  });
}

std::vector<Posting> Scorer::postings_for(const Sought& sought) {
  const Lookup lookup = [this](history::Term term) { return windows_.of(term); };
  std::vector<Posting> postings =
      sought.word != nullptr ? looked_up(lookup, *sought.word) : lookup(sought.date);
  directory_->load(postings);
  return postings;
}

void Scorer::weigh_words(const Query& query) {
  // How often each word was said in each session's prompts and replies.
  std::vector<std::vector<float>> said(sought_.size(), std::vector<float>(sessions_.size()));
  const auto count_word = [&](Sought& sought, std::vector<float>& frequencies) {
    for (const Posting& posting : postings_for(sought)) {
      const BlockDirectory::Listing* block = directory_->find(history::block_of(posting.entry));
      if (block == nullptr) continue;
      ++sought.holding;
      const auto meta = history::EntryMeta::at(block->header.meta, history::slot_of(posting.entry));
      if (meta.kind == EventKind::prompt || meta.kind == EventKind::reply)
        frequencies[block->session] += posting.frequency;
    }
  };
  const auto note_date = [&](history::Term date) {
    for (const Posting& prompt : postings_for({.date = date})) {
      const BlockDirectory::Listing* block = directory_->find(history::block_of(prompt.entry));
      if (block != nullptr) sessions_[block->session].is_on_date = true;
    }
  };
  for_each_window([&] {
    for (std::size_t at = 0; at < sought_.size(); ++at) count_word(sought_[at], said[at]);
    std::ranges::for_each(query.date_terms, note_date);
  });
  for (std::size_t at = 0; at < sought_.size(); ++at) {
    Sought& sought = sought_[at];
    sought.importance = sought.weight * idf(entries_, sought.holding);
    importance_in_all_ += sought.holding > 0 ? sought.importance : 0;
    add_to_sessions(said[at], sought.weight);
  }
}

// BM25 again, with what was said in each session as one document.
void Scorer::add_to_sessions(const std::vector<float>& frequencies, float weight) {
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

void Scorer::weigh_sessions() {
  best_entry_ = best_session_ = std::numeric_limits<float>::min();
  for_each_window([this] {
    for (const Tally& tally : tallies_in_window()) {
      SessionScore& session = sessions_[tally.candidate.session];
      float score = tally.candidate.score;
      best_entry_ = std::max(best_entry_, score);
      best_session_ = std::max(best_session_, session.score);
      for (float& known : session.best) {
        if (score > known) std::swap(score, known);
      }
    }
  });
}

std::vector<Scorer::Tally> Scorer::matches_of(const Sought& sought) {
  std::vector<Tally> matches;
  for (const Posting& posting : postings_for(sought)) {
    const BlockDirectory::Listing* block = directory_->find(history::block_of(posting.entry));
    if (block == nullptr) continue;
    const auto meta = history::EntryMeta::at(block->header.meta, history::slot_of(posting.entry));
    if (!plan_->filter.admits(meta)) continue;
    const float score = bm25(posting.frequency, relative_lengths_.at(meta.length_class)) *
                        kind_weights.at(static_cast<std::size_t>(meta.kind)) * sought.importance;
    matches.push_back(
        {.candidate = {.entry = posting.entry, .score = score, .session = block->session},
         .covered = sought.importance,
         .required = sought.is_required ? 1 : 0});
  }
  return matches;
}

const std::vector<Scorer::Tally>& Scorer::tallies_in_window() {
  if (tallies_) return *tallies_;
  const auto entry_of = [](const Tally& tally) { return tally.candidate.entry; };
  const auto add = [](Tally& match, const Tally& earlier) {
    match.candidate.score += earlier.candidate.score;
    match.covered += earlier.covered;
    match.required += earlier.required;
  };
  std::vector<Tally> tallies;
  for (const Sought& sought : sought_)
    tallies = merged_by_entry(tallies, matches_of(sought), entry_of, add);
  const auto required = std::ranges::count_if(sought_, &Sought::is_required);
  std::erase_if(tallies, [&](const Tally& tally) { return tally.required < required; });
  // Having most of the query counts for more than having one word of it often.
  for (Tally& tally : tallies) tally.candidate.score *= tally.covered / importance_in_all_;
  return tallies_.emplace(std::move(tallies));
}

// The final score: the entry's, scaled by its session's, both relative to the best.
Candidate Scorer::blended(Candidate candidate) const {
  const SessionScore& session = sessions_[candidate.session];
  const float support = (session.best[1] + session.best[2]) / best_entry_;
  candidate.score *=
      (1 + support_boost * support + talk_boost * session.score / best_session_) / best_entry_;
  if (session.is_on_date) candidate.score *= 1 + date_boost;
  return candidate;
}

std::vector<Candidate> Scorer::next_best() {
  std::vector<Candidate> best;
  if (!std::exchange(has_more_, false)) return best;
  std::optional<Candidate> least_kept;
  for_each_window([&] {
    for (const Tally& tally : tallies_in_window()) {
      const Candidate candidate = blended(tally.candidate);
      if ((!last_given_ || ranks_below(candidate, *last_given_)) &&
          (!least_kept || ranks_below(*least_kept, candidate)))
        best.push_back(candidate);
    }
    if (best.size() <= batch_size_) return;
    const auto last = best.begin() + static_cast<std::ptrdiff_t>(batch_size_) - 1;
    std::ranges::nth_element(
        best, last, [](const Candidate& a, const Candidate& b) { return ranks_below(b, a); });
    least_kept = *last;
    best.resize(batch_size_);
  });
  has_more_ = least_kept.has_value();
  last_given_ = least_kept;
  batch_size_ *= 4;  // So that a strict filter does not go through the postings often.
  return best;
}

std::uint64_t Scorer::unknown_words() const {
  std::uint64_t unknown = 0;
  for (std::size_t at = 0; at < sought_.size() && !plan_->stop.requested(); ++at) {
    if (sought_[at].word != nullptr && sought_[at].holding == 0) unknown |= std::uint64_t{1} << at;
  }
  return unknown;
}

}  // namespace annals::search
