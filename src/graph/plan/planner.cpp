#include <algorithm>

#include "graph/plan/conditions.hpp"
#include "graph/plan/join_order.hpp"

namespace annals::graph {
namespace {

using Steps = std::span<const Step>;

std::set<VariableId> variables_used_by(Steps steps, const std::vector<VariableId>& outputs) {
  std::set<VariableId> used(outputs.begin(), outputs.end());
  for (const Step& step : steps)
    for_each_expression(
        step, [&](const Expression& expression) { used.merge(variables_in(expression)); });
  return used;
}

bool is_random(const Step& step) {
  bool calls_rand = false;
  for_each_expression(step, [&](const Expression& expression) {
    for_each_part(expression, [&](const Expression& part) {
      calls_rand = calls_rand || part.is_operation("rand");
    });
  });
  return calls_rand;
}

// Whether these steps give the same result if a row comes once or many times.
bool ignores_repeats(Steps steps, bool at_the_end) {
  for (const Step& step : steps) {
    if (step.action == Step::Action::slice || step.action == Step::Action::write || is_random(step))
      return false;
    if (step.action != Step::Action::group) continue;
    return std::ranges::all_of(step.values, [](const auto& value) {
      return value.second.is_distinct || value.second.name == "min" || value.second.name == "max";
    });
  }
  return at_the_end;
}

bool is_least_length(const Expression& aggregate) {
  if (!aggregate.is_operation("min")) return false;
  const Expression& length = aggregate.arguments.front();
  return (length.is_operation("size") || length.is_operation("length")) &&
         length.arguments.front().form == Expression::Form::variable;
}

std::set<VariableId> variables_inspected_by(Steps steps, const std::vector<VariableId>& outputs) {
  std::set<VariableId> inspected(outputs.begin(), outputs.end());
  for (const Step& step : steps) {
    for_each_expression(step, [&](const Expression& expression) {
      if (!is_least_length(expression)) inspected.merge(variables_in(expression));
    });
  }
  return inspected;
}

// What only the returned rows need is computed after the sort and the LIMIT.
void defer_past_slices(std::vector<Step>& steps) {
  for (std::size_t slice = 0; slice < steps.size(); ++slice) {
    if (steps[slice].action != Step::Action::slice) continue;
    for (std::size_t at = slice; at-- > 0;) {
      const Step::Action action = steps[at].action;
      if (action != Step::Action::compute && action != Step::Action::sort) break;
      const Steps between = Steps(steps).subspan(at + 1, slice - at);
      if (action == Step::Action::sort ||
          variables_used_by(between, {}).contains(steps[at].values.front().first))
        continue;
      const auto begin = steps.begin() + static_cast<std::ptrdiff_t>(at);
      std::rotate(begin, begin + 1, begin + static_cast<std::ptrdiff_t>(slice - at) + 1);
      --slice;
    }
  }
}

class BranchPlanner {
 public:
  BranchPlanner(const Schema& schema, const TableSizes& sizes) : schema_(&schema), sizes_(&sizes) {}

  void plan(Branch& branch, bool drops_duplicates) {
    defer_past_slices(branch.steps);
    std::set<VariableId> known;
    for (std::size_t at = 0; at < branch.steps.size(); ++at) {
      Step& step = branch.steps[at];
      const Steps later = Steps(branch.steps).subspan(at + 1);
      if (step.action == Step::Action::sort || step.action == Step::Action::slice ||
          step.action == Step::Action::write) {
        // A write holds all its rows before it evaluates its own expressions.
        const bool uses_them_later = step.action == Step::Action::write;
        const std::set<VariableId> used = variables_used_by(
            Steps(branch.steps).subspan(uses_them_later ? at : at + 1), branch.outputs);
        std::ranges::set_intersection(used, known, std::back_inserter(step.kept));
      }
      plan_subqueries(step, known);
      Match& match = step.clause.match;
      if (step.action == Step::Action::match || step.clause.verb == Clause::Verb::merge) {
        const bool is_read = step.action == Step::Action::match;
        const MatchContext context{
            .schema = schema_,
            .sizes = sizes_,
            .known = known,
            .ignores_repeats = is_read && ignores_repeats(later, drops_duplicates),
            .used = variables_used_by(later, branch.outputs),
            .inspected = variables_inspected_by(later, branch.outputs)};
        match.plan = std::make_shared<MatchPlan>(plan_match(match, context));
      }
      if (step.action == Step::Action::group) known = {step.kept.begin(), step.kept.end()};
      add_pattern_variables(match, known);
      for (const auto& [variable, value] : step.values) known.insert(variable);
    }
  }

 private:
  static void add_pattern_variables(const Match& match, std::set<VariableId>& known) {
    for (const Chain& chain : match.patterns) {
      for (const Element& element : chain.elements) known.insert(element.variable);
      if (chain.variable != no_variable) known.insert(chain.variable);
    }
  }

  void plan_subqueries(const Step& step, std::set<VariableId> known) const {
    add_pattern_variables(step.clause.match, known);
    for_each_expression(step,
                        [&](const Expression& expression) { plan_subqueries(expression, known); });
  }

  // Copies of an expression share its match, and so get its plan.
  void plan_subqueries(const Expression& expression, std::set<VariableId>& known) const {
    if (expression.iterates()) {
      for (const Expression& part : expression.arguments) {
        if (part.form == Expression::Form::variable) known.insert(part.variable);
      }
    }
    if (expression.match) {
      std::set<VariableId> used;
      for (const Expression& result : expression.arguments) used.merge(variables_in(result));
      const MatchContext context{.schema = schema_,
                                 .sizes = sizes_,
                                 .known = known,
                                 .ignores_repeats = expression.name == "exists",
                                 .used = used,
                                 .inspected = used};
      add_pattern_variables(*expression.match, known);
      for_each_expression(*expression.match,
                          [&](const Expression& inner) { plan_subqueries(inner, known); });
      expression.match->plan = std::make_shared<MatchPlan>(plan_match(*expression.match, context));
    }
    for (const Expression& argument : expression.arguments) plan_subqueries(argument, known);
  }

  const Schema* schema_;
  const TableSizes* sizes_;
};

}  // namespace

void plan_query(BoundQuery& query, const Schema& schema, const TableSizes& sizes) {
  const bool drops_duplicates = query.branches.size() > 1 && !query.keeps_duplicates;
  for (Branch& branch : query.branches) BranchPlanner(schema, sizes).plan(branch, drops_duplicates);
}

}  // namespace annals::graph
