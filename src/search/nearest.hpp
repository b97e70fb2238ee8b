// The retriever by meaning: the passages whose vectors are nearest to the query's.
#pragma once

#include <map>

#include "search/plan.hpp"
#include "search/query.hpp"

namespace annals::search {

struct Nearest {
  std::vector<Hit> hits;  // The nearest first, and few a session. A score is a cosine.
  std::map<history::SessionId, float> cosines;  // The best of each session that has vectors.
};

[[nodiscard]] Nearest find_nearest(history::Store& store, const SearchPlan& plan,
                                   const Query& query, std::span<const float> vector);

}  // namespace annals::search
