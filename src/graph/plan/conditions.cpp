#include "graph/plan/conditions.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace annals::graph {
namespace {

std::optional<Seek> seek_by(const Expression& subject, const Expression& value, bool is_list,
                            VariableId node, const std::set<VariableId>& unbound) {
  const bool is_property = subject.form == Expression::Form::property;
  const Expression& owner = is_property ? subject.arguments.front() : subject;
  if (owner.form != Expression::Form::variable || owner.variable != node || value.match ||
      std::ranges::any_of(variables_in(value),
                          [&](VariableId used) { return unbound.contains(used); }))
    return std::nullopt;
  return Seek{is_property ? subject.name : "", {{value, is_list}}};
}

}  // namespace

std::set<VariableId> variables_in(const Expression& expression) {
  std::set<VariableId> variables;
  for_each_part(expression, [&](const Expression& part) {
    if (part.form == Expression::Form::variable) variables.insert(part.variable);
  });
  return variables;
}

std::vector<Expression> conjuncts_of(const std::vector<Expression>& conditions) {
  std::vector<Expression> parts;
  for (const Expression& condition : conditions) {
    if (!condition.is_operation("and")) {
      parts.push_back(condition);
      continue;
    }
    std::ranges::move(conjuncts_of(condition.arguments), std::back_inserter(parts));
  }
  return parts;
}

double selectivity_of(const Expression& condition) {
  const std::vector<Expression>& sides = condition.arguments;
  if (condition.form != Expression::Form::operation) return 0.5;
  if (condition.name == "and") return selectivity_of(sides[0]) * selectivity_of(sides[1]);
  if (condition.name == "or")
    return std::min(1.0, selectivity_of(sides[0]) + selectivity_of(sides[1]));
  if (condition.name == "=") return sides[0].type.is(Kind::boolean) ? 0.5 : 0.01;
  if (is_one_of(condition.name, {"in", "starts with", "ends with", "contains", "=~"})) return 0.05;
  return is_one_of(condition.name, {"<", "<=", ">", ">="}) ? 0.4 : 0.9;
}

bool may_fail(const Expression& condition) {
  bool can_fail = false;
  for_each_part(condition, [&](const Expression& part) {
    const bool is_partial =
        part.form == Expression::Form::operation &&
        is_one_of(part.name, {"/", "%", "sqrt", "log", "log10", "datetime", "date", "duration"});
    // rand() cannot fail, but it too must be computed for each whole match.
    can_fail = can_fail || part.is_operation("rand") || (is_partial && !variables_in(part).empty());
  });
  return can_fail;
}

std::optional<Seek> seek_in(const Expression& condition, VariableId node,
                            const std::set<VariableId>& unbound) {
  const std::vector<Expression>& sides = condition.arguments;
  if (condition.is_operation("in")) return seek_by(sides[0], sides[1], true, node, unbound);
  if (condition.is_operation("=")) {
    const std::optional<Seek> left = seek_by(sides[0], sides[1], false, node, unbound);
    return left ? left : seek_by(sides[1], sides[0], false, node, unbound);
  }
  if (!condition.is_operation("and") && !condition.is_operation("or")) return std::nullopt;
  std::optional<Seek> left = seek_in(sides[0], node, unbound);
  const std::optional<Seek> right = seek_in(sides[1], node, unbound);
  if (condition.name == "and") return left ? left : right;
  if (!left || !right || left->property != right->property) return std::nullopt;
  std::ranges::copy(right->values, std::back_inserter(left->values));
  return left;
}

}  // namespace annals::graph
