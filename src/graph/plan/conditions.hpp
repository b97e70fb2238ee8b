// What a pattern's conditions say of how to find a node, and of how many rows they leave.
#pragma once

#include <set>

#include "graph/plan/plan.hpp"

namespace annals::graph {

[[nodiscard]] std::set<VariableId> variables_in(const Expression& expression);
// The parts of the conditions between their ANDs.
[[nodiscard]] std::vector<Expression> conjuncts_of(const std::vector<Expression>& conditions);
// A guess at the share of rows that meet it, as nothing is kept on the values of a column.
[[nodiscard]] double selectivity_of(const Expression& condition);
// Whether it can fail for some rows, and so must wait for the conditions that rule those out.
[[nodiscard]] bool may_fail(const Expression& condition);

// The condition holds only if this property of the node, or the node itself, is among the values.
struct Seek {
  std::string property;
  std::vector<Hop::Sought> values;
};
// The values use nothing that is in `unbound`.
[[nodiscard]] std::optional<Seek> seek_in(const Expression& condition, VariableId node,
                                          const std::set<VariableId>& unbound);

}  // namespace annals::graph
