#include "search/ranked_search.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>

#include "base/os/parallel.hpp"
#include "search/candidates.hpp"
#include "search/matcher.hpp"

namespace annals::search {
namespace {

constexpr std::size_t reordered_hits = 40;
constexpr std::size_t spare_hits_a_session = 2;  // Among those, beyond the cap.
constexpr float closeness_boost = 0.8F;
constexpr float title_boost = 1.5F;
constexpr float quotation_penalty = 0.8F;
constexpr std::size_t max_wave = 1 << 16;

struct Checked {
  Candidate candidate;
  Hit hit;
  TextMatch match;
};

// Hands out the candidates whose text really matches, best first, reading as few blocks as it can.
class CheckedCandidates {
 public:
  CheckedCandidates(history::Store& store, const SearchPlan& plan, const Query& query)
      : store_(&store),
        plan_(&plan),
        query_(&query),
        directory_(store, plan),
        scorer_(store, plan, query, directory_),
        taken_(plan.sessions.size()) {
    for (std::size_t thread = 0; thread < core_count(); ++thread) matchers_.emplace_back(query);
  }

  // The next one from a session of which fewer than `cap` were taken. The cap may only fall.
  std::optional<Checked> next(std::size_t cap) {
    while (!ready_.empty() || (!plan_->stop.requested() && has_candidates())) {
      if (ready_.empty()) {
        check_wave(cap);
        continue;
      }
      Checked checked = std::move(ready_.front());
      ready_.pop_front();
      if (taken_[checked.candidate.session]++ < cap) return checked;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::uint64_t unknown_words() const { return scorer_.unknown_words(); }
  [[nodiscard]] std::int64_t blocks_read() const { return blocks_read_; }

 private:
  bool has_candidates() {
    if (!heap_.empty()) return true;
    heap_ = scorer_.next_best();
    std::ranges::make_heap(heap_, ranks_below);
    return !heap_.empty();
  }

  // Checks the next best candidates in parallel. A wave is eight times larger after one in which
  // fewer than half passed, so that a filter which few pass costs about one scan.
  void check_wave(std::size_t cap) {
    std::vector<Candidate> wave;
    std::map<history::BlockId, std::vector<std::size_t>> by_block;
    while (!heap_.empty() && wave.size() < wave_size_) {
      std::ranges::pop_heap(heap_, ranks_below);
      if (taken_[heap_.back().session] < cap) {
        by_block[history::block_of(heap_.back().entry)].push_back(wave.size());
        wave.push_back(heap_.back());
      }
      heap_.pop_back();
    }
    std::vector<history::BlockId> ids;
    ids.reserve(by_block.size());
    for (const auto& [id, members] : by_block) ids.push_back(id);
    directory_.load_blocks(ids);
    std::vector<const history::BlockHeader*> headers;
    headers.reserve(ids.size());
    for (const history::BlockId id : ids) headers.push_back(&directory_.find(id)->header);

    std::vector<std::optional<Checked>> results(wave.size());
    blocks_read_ += static_cast<std::int64_t>(history::visit_blocks(
        *store_, ids, plan_->stop,
        [&](std::size_t index, const history::UnpackedBlock& block, std::size_t thread) {
          const std::vector<history::Entry> details = block.details();
          for (const std::size_t member : by_block.at(ids[index])) {
            const std::size_t slot = history::slot_of(wave[member].entry);
            results[member] = check(wave[member], *headers[index], details.at(slot).event,
                                    block.texts().at(slot), matchers_[thread]);
          }
          return true;
        }));
    for (std::optional<Checked>& result : results) {
      if (result) ready_.push_back(std::move(*result));
    }
    wave_size_ = std::min(wave_size_ * (2 * ready_.size() < wave.size() ? 8 : 1), max_wave);
  }

  [[nodiscard]] std::optional<Checked> check(const Candidate& candidate,
                                             const history::BlockHeader& header, const Event& event,
                                             std::string_view text, Matcher& matcher) const {
    if (!plan_->filter.admits(event)) return std::nullopt;
    std::optional<TextMatch> match = matcher.match(text);
    if (!match && query_->is_only_a_date() && event.kind == EventKind::prompt &&
        query_->names_date_of(event.time)) {
      match = {.snippet = make_snippet(text, {}, {})};
    }
    if (!match) return std::nullopt;
    Hit hit = make_hit(header, history::slot_of(candidate.entry), event, std::move(match->snippet));
    hit.score = candidate.score;
    return Checked{candidate, std::move(hit), std::move(*match)};
  }

  history::Store* store_;
  const SearchPlan* plan_;
  const Query* query_;
  BlockDirectory directory_;
  Scorer scorer_;
  std::vector<Candidate> heap_;
  std::vector<std::size_t> taken_;  // By session.
  std::deque<Checked> ready_;
  std::vector<Matcher> matchers_;
  std::size_t wave_size_ = reordered_hits + 8;
  std::int64_t blocks_read_ = 0;
};

// Where a later hit quotes an earlier one, the original gets the better score and the quotation is
// ranked below it.
void favour_originals(std::vector<Checked>& leaders) {
  std::ranges::stable_sort(leaders, {}, [](const Checked& checked) {
    return std::pair(checked.hit.time, checked.hit.seq);
  });
  for (auto later = leaders.begin(); later != leaders.end(); ++later) {
    const auto original = std::find_if(leaders.begin(), later, [&later](const Checked& earlier) {
      const bool adds_no_word = (later->match.words & ~earlier.match.words) == 0;
      return adds_no_word && quotes(later->match, earlier.match);
    });
    if (original == later) continue;
    original->candidate.score = std::max(original->candidate.score, later->candidate.score);
    later->candidate.score *= quotation_penalty;
  }
}

// By the share of the query's words that the session's title has.
void favour_titles(history::Store& store, const Query& query, std::vector<Checked>& leaders) {
  if (query.words.size() < 2) return;
  Matcher matcher(query);
  std::map<history::SessionId, float> shares;
  for (Checked& leader : leaders) {
    const auto [share, is_new] = shares.try_emplace(leader.hit.session);
    if (is_new) {
      const std::optional<TextMatch> match =
          matcher.match(history::load_session(store, leader.hit.session).title());
      share->second = static_cast<float>(match ? std::popcount(match->words) : 0) /
                      static_cast<float>(query.words.size());
    }
    leader.candidate.score *= 1 + title_boost * share->second;
  }
}

void reorder(std::vector<Checked>& leaders) {
  for (Checked& leader : leaders)
    leader.candidate.score *= 1 + closeness_boost * leader.match.closeness;
  favour_originals(leaders);
  std::ranges::stable_sort(leaders, std::greater(), [](const Checked& checked) {
    return std::pair(checked.candidate.score, checked.hit.time);
  });
}

}  // namespace

Findings ranked_search(history::Store& store, const SearchPlan& plan, const Query& query) {
  CheckedCandidates candidates(store, plan, query);
  // The max() guards against overflow: "no cap" is SIZE_MAX.
  const std::size_t loose_cap = std::max(plan.per_session, plan.per_session + spare_hits_a_session);
  std::vector<Checked> leaders;
  while (leaders.size() < reordered_hits) {
    std::optional<Checked> checked = candidates.next(loose_cap);
    if (!checked) break;
    leaders.push_back(std::move(*checked));
  }
  favour_titles(store, query, leaders);
  reorder(leaders);

  Findings findings{.unknown_words = candidates.unknown_words()};
  std::vector<std::size_t> shown(plan.sessions.size());
  for (Checked& leader : leaders) {
    leader.hit.score = leader.candidate.score;
    if (leader.match.closeness >= 1) findings.has_query_in_a_row = true;
    if (shown[leader.candidate.session]++ < plan.per_session)
      findings.hits.push_back(std::move(leader.hit));
  }
  while (findings.hits.size() < plan.wanted) {
    std::optional<Checked> checked = candidates.next(plan.per_session);
    if (!checked) break;
    findings.hits.push_back(std::move(checked->hit));
  }
  findings.blocks_read = candidates.blocks_read();
  findings.stopped = plan.stop.reason();
  findings.sessions_checked = findings.stopped == StopReason::none ? std::ssize(plan.sessions) : 0;
  return findings;
}

}  // namespace annals::search
