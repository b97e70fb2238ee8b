// The order in which one pattern is matched. Private to src/graph.
#pragma once

#include <set>

#include "graph/plan/plan.hpp"

namespace annals::graph {

struct MatchContext {
  const Schema* schema = nullptr;
  const TableSizes* sizes = nullptr;
  std::set<VariableId> known;
  bool ignores_repeats = false;  // What follows gives the same if a row comes once or often.
  // The variables that later steps use, and those of which they use more than the least length.
  std::set<VariableId> used;
  std::set<VariableId> inspected;
};

// From each node in turn it takes the hop that leaves the fewest rows, and keeps the cheapest
// order.
[[nodiscard]] MatchPlan plan_match(const Match& match, const MatchContext& context);

}  // namespace annals::graph
