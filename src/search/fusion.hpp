// Joins the hits by words and by meaning into one ranking of sessions, and has the cross-encoder
// read the best of them.
#pragma once

#include "model/client.hpp"
#include "search/nearest.hpp"

namespace annals::search {

// So many of the hits by words take part. Later ones follow in their own order.
inline constexpr std::size_t fused_word_hits = 60;

struct FusedSession {
  history::SessionId id = 0;
  float score = 0;
  std::vector<Hit> hits;  // The best first.
};

// The best first.
[[nodiscard]] std::vector<FusedSession> fuse(std::span<const Hit> by_words,
                                             const Nearest& by_meaning);
void rerank(model::Client& model, const std::string& query, std::vector<FusedSession>& sessions);

}  // namespace annals::search
