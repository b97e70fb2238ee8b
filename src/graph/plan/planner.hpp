// The third stage: the order in which a pattern is walked.
#pragma once

#include <set>

#include "graph/parser/syntax.hpp"
#include "graph/schema.hpp"

namespace annals::graph {

// From a node that is known, over an edge; or without those, the search for a node to start from.
struct Hop {
  const Element* from = nullptr;
  const Element* edge = nullptr;
  const Element* to = nullptr;
  bool goes_right = true;
};

// It starts at what is known or has its key given, and takes to-one edges before others.
[[nodiscard]] std::vector<Hop> plan_match(const Match& match, std::set<VariableId> known,
                                          const Schema& schema);

}  // namespace annals::graph
