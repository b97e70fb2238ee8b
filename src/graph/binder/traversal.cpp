#include "graph/binder/binder.hpp"

namespace annals::graph {

void for_each_part(const Expression& expression,
                   const std::function<void(const Expression&)>& visit) {
  visit(expression);
  for (const Expression& argument : expression.arguments) for_each_part(argument, visit);
  if (expression.match)
    for_each_expression(*expression.match,
                        [&](const Expression& inner) { for_each_part(inner, visit); });
}

// A pattern's variables count as uses of them.
void for_each_expression(const Match& match, const std::function<void(const Expression&)>& visit) {
  for (const Expression& condition : match.conditions) visit(condition);
  for (const Chain& chain : match.patterns) {
    for (const Element& element : chain.elements) {
      if (element.kind == Kind::node)
        visit({.form = Expression::Form::variable, .variable = element.variable});
      for (const auto& [name, value] : element.properties) visit(value);
      for (const Expression& condition : element.step_conditions) visit(condition);
    }
  }
}

void for_each_expression(const Step& step, const std::function<void(const Expression&)>& visit) {
  const auto visit_variable = [&](VariableId variable) {
    visit({.form = Expression::Form::variable, .variable = variable});
  };
  for_each_expression(step.clause.match, visit);
  for (const auto& [variable, value] : step.values) visit(value);
  for (const Item& item : step.clause.items) visit(item.expression);
  for (const std::vector<Assignment>* assignments :
       {&step.clause.assignments, &step.clause.on_create}) {
    for (const auto& [property, value] : *assignments) {
      visit(property);
      visit(value);
    }
  }
  for (const SortKey& key : step.order) visit_variable(key.variable);
  if (step.action != Step::Action::group) return;
  for (const VariableId key : step.kept) visit_variable(key);
}

}  // namespace annals::graph
