// The second stage: names become variables, every expression gets its type, and clauses become a
// few plain steps.
#pragma once

#include <functional>
#include <map>

#include "graph/parser/syntax.hpp"
#include "graph/schema.hpp"

namespace annals::graph {

struct SortKey {
  VariableId variable = 0;
  bool is_descending = false;
};

struct Step {
  enum class Action : std::uint8_t { match, filter, unwind, compute, group, sort, slice, write };

  Action action = Action::match;
  Clause clause;  // Those of its parts that the action needs.
  std::vector<std::pair<VariableId, Expression>> values;  // Computed, unwound, or aggregated.
  // The keys of a group. For a sort, a slice and a write, the planner puts here what is used later.
  std::vector<VariableId> kept;
  std::vector<SortKey> order;
};

struct Branch {
  std::vector<Step> steps;
  std::vector<VariableId> outputs;
};

struct BoundQuery {
  std::vector<Branch> branches;
  bool keeps_duplicates = false;
  bool writes = false;
  std::vector<Type> variables;
  std::vector<std::string> columns;
  std::vector<Type> column_types;
};

// A value that was typed on a command line is text wherever it is compared with text.
struct Argument {
  Value value;
  std::optional<std::string> typed;
};
using Parameters = std::map<std::string, Argument, std::less<>>;

// Only the parameters' types count. Throws `bad_input`, which names the line and the column.
[[nodiscard]] BoundQuery bind_query(Query query, std::string_view text, const Schema& schema,
                                    const Parameters& parameters);

// Visits an expression and all that it holds, subqueries too, the outermost first.
void for_each_part(const Expression& expression,
                   const std::function<void(const Expression&)>& visit);
// Visits the outermost expressions of a match or a step.
void for_each_expression(const Match& match, const std::function<void(const Expression&)>& visit);
void for_each_expression(const Step& step, const std::function<void(const Expression&)>& visit);

}  // namespace annals::graph
