#include "search/fusion.hpp"

#include <algorithm>

namespace annals::search {
namespace {

// Beside the best hit by words, which counts 1. Scores are added, and not ranks, because a rank
// does not say how clear a lead is.
constexpr float cosine_weight = 4;
constexpr float logit_weight = 0.1F;
// Reading these is most of a search's time.
constexpr std::size_t reranked_sessions = 6;
constexpr std::size_t reranked_hits_a_session = 2;
constexpr std::size_t tokens_a_pair = 96;

void sort_by_score(auto& list) {
  std::ranges::stable_sort(list, std::greater(), [](const auto& one) { return one.score; });
}

}  // namespace

std::vector<FusedSession> fuse(std::span<const Hit> by_words, const Nearest& by_meaning) {
  std::vector<FusedSession> sessions;
  const auto session_of = [&](const Hit& hit) -> FusedSession& {
    const auto known = std::ranges::find(sessions, hit.session, &FusedSession::id);
    return known != sessions.end() ? *known : sessions.emplace_back(FusedSession{hit.session});
  };
  for (const Hit& hit : by_words) {
    FusedSession& session = session_of(hit);
    session.hits.push_back(hit);
    session.hits.back().score /= by_words.front().score;
    session.score = std::max(session.score, session.hits.back().score);
  }
  for (const Hit& near : by_meaning.hits) {
    std::vector<Hit>& hits = session_of(near).hits;
    if (const auto known = std::ranges::find(hits, near.seq, &Hit::seq); known != hits.end()) {
      known->score += near.score;
    } else {
      hits.push_back(near);
    }
  }
  // A session that is not embedded yet must not lose by that, so it gets its peers' mean.
  float cosines = 0;
  float embedded = 0;
  for (const FusedSession& session : sessions) {
    if (!by_meaning.cosines.contains(session.id)) continue;
    cosines += by_meaning.cosines.at(session.id);
    ++embedded;
  }
  for (FusedSession& session : sessions) {
    sort_by_score(session.hits);
    const auto own = by_meaning.cosines.find(session.id);
    session.score +=
        cosine_weight *
        (own != by_meaning.cosines.end() ? own->second : cosines / std::max(embedded, 1.0F));
  }
  sort_by_score(sessions);
  return sessions;
}

void rerank(model::Client& model, const std::string& query, std::vector<FusedSession>& sessions) {
  std::span leaders = std::span(sessions).first(std::min(sessions.size(), reranked_sessions));
  const auto hits_to_read = [](FusedSession& session) {
    return std::span(session.hits).first(std::min(session.hits.size(), reranked_hits_a_session));
  };
  std::vector<std::string> passages;
  for (FusedSession& session : leaders) {
    for (const Hit& hit : hits_to_read(session)) passages.push_back(hit.snippet.text);
  }
  if (passages.size() < 2) return;
  const std::vector<float> logits = model.rerank(query, passages, tokens_a_pair);
  auto logit = logits.begin();
  for (FusedSession& session : leaders) {
    std::span hits = hits_to_read(session);
    for (Hit& hit : hits) hit.score = *logit++;
    sort_by_score(hits);
    session.score += logit_weight * hits.front().score;
  }
  sort_by_score(leaders);
}

}  // namespace annals::search
