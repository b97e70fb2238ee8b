// Whether a graph's rows keep their meaning under another schema. Private to src/graph.
#pragma once

#include "graph/storage/backend.hpp"

namespace annals::graph {

// Throws `conflict` if `next` lacks or changes something of `stored`, or asks of the stored rows
// what they may not meet. Call it in a transaction.
void require_growth(Backend& backend, const Schema& stored, const Schema& next);

}  // namespace annals::graph
