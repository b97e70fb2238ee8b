// Ranked search by words. Every candidate is scored from the index; then, best first, they are
// checked against their text, and the leading ones are reordered by what the text shows.
#pragma once

#include "search/plan.hpp"
#include "search/query.hpp"

namespace annals::search {

// The order does not depend on how many hits are wanted.
[[nodiscard]] Findings ranked_search(history::Store& store, const SearchPlan& plan,
                                     const Query& query);

}  // namespace annals::search
