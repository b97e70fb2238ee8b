// A search by words and, where there is a model, by meaning:
//
//   words ----> spelling --+
//                          +--> fusion --> reranking
//   vectors ---------------+
#pragma once

#include "search/plan.hpp"

namespace annals::search {

// Fills in the result's findings, mode, ranking and corrections. The order of the hits does not
// depend on how many are wanted.
void hybrid_search(history::Store& store, const SearchRequest& request, const SearchPlan& plan,
                   SearchResult& result);

}  // namespace annals::search
