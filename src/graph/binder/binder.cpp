#include "graph/binder/binder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "graph/binder/scope.hpp"
#include "graph/functions/function.hpp"

namespace annals::graph {
namespace {

using Action = Step::Action;

bool is_aggregation(const Expression& expression) {
  return expression.form == Expression::Form::operation && is_aggregate(expression.name);
}

// The arguments that may hold an aggregate. The others are computed for each item of a list, or for
// each match of a subquery.
std::span<const Expression> outer_arguments(const Expression& expression) {
  if (expression.form == Expression::Form::subquery) return {};
  const std::span<const Expression> all = expression.arguments;
  return expression.iterates() ? all.first(1) : all;
}

bool holds_aggregation(const Expression& expression) {
  return is_aggregation(expression) ||
         std::ranges::any_of(outer_arguments(expression), holds_aggregation);
}

class BranchBinder {
 public:
  BranchBinder(Scope empty, BoundQuery& query) : scope_(std::move(empty)), query_(&query) {}

  Branch bind(std::vector<Clause>& clauses, std::vector<std::string>& columns) {
    for (Clause& clause : clauses) {
      if (clause.verb == Clause::Verb::match) {
        scope_.bind(clause.match);
        branch_.steps.push_back({Action::match, std::move(clause)});
      } else if (clause.verb == Clause::Verb::unwind) {
        bind_unwind(clause.items.front());
      } else if (clause.projects()) {
        bind_projection(clause);
      } else {
        bind_write(clause);
      }
    }
    for (const Item& item : returned_) {
      columns.push_back(item.name);
      branch_.outputs.push_back(scope_.names.at(item.name));
    }
    return std::move(branch_);
  }

 private:
  void bind_unwind(Item& item) {
    scope_.bind(item.expression);
    const Type list = item.expression.type;
    if (list.depth == 0 && !list.is_open())
      throw scope_.error(item.expression.offset, "UNWIND takes a list");
    if (scope_.names.contains(item.name))
      throw scope_.taken_name(item.name, item.expression.offset);
    branch_.steps.push_back(
        {.action = Action::unwind,
         .values = {{scope_.add_variable(list.item(), item.name), std::move(item.expression)}}});
  }

  VariableId compute(Expression expression) {
    scope_.bind_value(expression);
    if (expression.form == Expression::Form::variable) return expression.variable;
    const VariableId variable = scope_.add_variable(expression.type);
    branch_.steps.push_back(
        {.action = Action::compute, .values = {{variable, std::move(expression)}}});
    return variable;
  }

  [[nodiscard]] Type type_of_aggregate(const Expression& call) const {
    const std::size_t wanted = call.name.starts_with("percentile") ? 2 : 1;
    if (call.arguments.size() != wanted && (call.name != "count" || !call.arguments.empty()))
      throw scope_.error(
          call.offset,
          call.name + (wanted == 1 ? "() takes one argument" : "() takes a value and a fraction"));
    for_each_part(call, [&](const Expression& part) {
      if (part.is_operation("rand")) throw scope_.error(part.offset, "rand() cannot be aggregated");
    });
    if (call.name == "count") return {Kind::integer};
    const Type type = call.arguments.front().type;
    if (call.name == "collect") return type.list();
    if (call.name == "min" || call.name == "max") return type;
    if (!type.is_number() && !type.is_open())
      throw scope_.error(call.offset,
                         fmt::format("{}() of {} is not supported", call.name, name_of(type)));
    if (call.name == "percentiledisc") return type;
    if (call.name != "sum") return {Kind::real};
    return type.is(Kind::real) || type.is(Kind::any) ? type : Type{Kind::integer};
  }

  void find_aggregates(const Expression& expression, Step& group,
                       std::map<std::string, VariableId>& known) {
    if (!is_aggregation(expression)) {
      for (const Expression& argument : outer_arguments(expression))
        find_aggregates(argument, group, known);
    } else if (!known.contains(spelling_of(expression))) {
      Expression call = expression;
      for (Expression& argument : call.arguments) scope_.bind(argument);
      call.type = type_of_aggregate(call);
      const VariableId result = scope_.add_variable(call.type);
      known[spelling_of(expression)] = result;
      group.values.emplace_back(result, std::move(call));
    }
  }

  // Beside an aggregate, openCypher takes only a variable or a property for a grouping key.
  void refuse_computed_keys(const Expression& expression,
                            const std::map<std::string, VariableId>& known) const {
    if (is_aggregation(expression)) return;
    if (expression.form == Expression::Form::operation && known.contains(spelling_of(expression)))
      throw scope_.error(expression.offset,
                         "a computed grouping key cannot stand beside an aggregate",
                         "name it in a WITH first");
    for (const Expression& argument : outer_arguments(expression))
      refuse_computed_keys(argument, known);
  }

  // Afterwards only the keys and the aggregates are in view.
  void bind_grouping(const Clause& clause) {
    Step group{Action::group};
    std::map<std::string, VariableId> known;
    std::map<std::string, VariableId> names;
    for (const Item& item : clause.items) {
      if (holds_aggregation(item.expression)) {
        find_aggregates(item.expression, group, known);
        continue;
      }
      const VariableId key = compute(item.expression);
      known[spelling_of(item.expression)] = key;
      group.kept.push_back(key);
      if (item.expression.form == Expression::Form::variable) names[item.expression.name] = key;
    }
    for (const std::vector<Item>* items : {&clause.items, &clause.order}) {
      for (const Item& item : *items) {
        if (holds_aggregation(item.expression)) refuse_computed_keys(item.expression, known);
      }
    }
    branch_.steps.push_back(std::move(group));
    scope_.names = std::move(names);
    scope_.computed = std::move(known);
  }

  void require_names(Clause& clause) const {
    std::vector<Item> all;
    for (const auto& [name, variable] : scope_.names) {
      if (clause.has_star) all.push_back({{Expression::Form::variable, name}, name});
    }
    if (clause.has_star && all.empty() && clause.verb == Clause::Verb::Return)
      throw scope_.error(clause.offset, "there are no variables for *");
    for (Item& item : clause.items) {
      if (clause.verb == Clause::Verb::with && !item.has_alias &&
          item.expression.form != Expression::Form::variable)
        throw scope_.error(item.expression.offset, "this needs a name: add AS");
      if (std::ranges::count(all, item.name, &Item::name) > 0)
        throw scope_.error(item.expression.offset,
                           fmt::format("two columns are named \"{}\"", item.name));
      all.push_back(std::move(item));
    }
    clause.items = std::move(all);
  }

  void bind_order(const Clause& clause) {
    Step sort{Action::sort};
    for (const Item& key : clause.order)
      sort.order.push_back({compute(key.expression), key.is_descending});
    if (!sort.order.empty()) branch_.steps.push_back(std::move(sort));
  }

  void bind_slice(const Clause& clause) {
    Step slice{.action = Action::slice, .clause = {.skip = clause.skip, .limit = clause.limit}};
    for (std::optional<Expression>* count : {&slice.clause.skip, &slice.clause.limit}) {
      if (!*count) continue;
      Expression& own = **count;
      Scope without_variables = scope_;
      without_variables.names.clear();
      without_variables.computed.clear();
      without_variables.bind(own);
      const bool is_whole = own.type.is(Kind::integer) || own.type.is(Kind::any);
      if (!is_whole || (own.form == Expression::Form::literal && own.value.integer() < 0))
        throw scope_.error(own.offset, "SKIP and LIMIT take a whole number that is not negative");
    }
    if (clause.skip || clause.limit) branch_.steps.push_back(std::move(slice));
  }

  void bind_projection(Clause& clause) {
    require_names(clause);
    const bool aggregates = std::ranges::any_of(clause.items, holds_aggregation, &Item::expression);
    if (aggregates || clause.is_distinct) bind_grouping(clause);
    std::map<std::string, VariableId> projected;
    for (const Item& item : clause.items) {
      const auto known = scope_.computed.find(spelling_of(item.expression));
      projected[item.name] =
          known != scope_.computed.end() ? known->second : compute(item.expression);
    }
    // Its ORDER BY and WHERE see the old names too.
    for (const auto& [name, variable] : projected) scope_.names[name] = variable;
    bind_order(clause);
    bind_slice(clause);
    for (Expression& condition : clause.match.conditions) scope_.bind_condition(condition);
    if (!clause.match.conditions.empty())
      branch_.steps.push_back({Action::filter, {.match = std::move(clause.match)}});
    scope_.names = std::move(projected);
    scope_.computed.clear();
    if (clause.verb == Clause::Verb::Return) returned_ = std::move(clause.items);
  }

  // What a MERGE looks for is what it would create, with the same variables.
  void add_conditions(Match& match) {
    for (const Element& element : match.patterns.front().elements) {
      for (const auto& [name, value] : element.properties) {
        Expression property{Expression::Form::property, name, {scope_.use_of(element.variable)}};
        scope_.bind(property);
        match.conditions.push_back({.form = Expression::Form::operation,
                                    .name = "=",
                                    .arguments = {std::move(property), value},
                                    .type = {Kind::boolean},
                                    .function = find_function("=")});
      }
    }
  }

  void bind_write(Clause& clause) {
    query_->writes = true;
    Step step{.action = Action::write};
    for (Chain& chain : clause.match.patterns)
      scope_.bind_created(chain, clause.verb == Clause::Verb::merge);
    if (clause.verb == Clause::Verb::merge) {
      add_conditions(clause.match);
      for (Element& element : clause.match.patterns.front().elements)
        element.members = query_->variables[element.variable].members;
    }
    for (std::vector<Assignment>* assignments : {&clause.assignments, &clause.on_create}) {
      for (Assignment& assignment : *assignments) scope_.bind(assignment);
    }
    for (Item& item : clause.items) {
      scope_.bind(item.expression);
      if (!item.expression.type.is_entity() && !item.expression.type.is_open())
        throw scope_.error(item.expression.offset, "DELETE takes a node or an edge");
    }
    step.clause = std::move(clause);
    branch_.steps.push_back(std::move(step));
  }

  Scope scope_;
  BoundQuery* query_;
  Branch branch_;
  std::vector<Item> returned_;
};

}  // namespace

BoundQuery bind_query(Query query, std::string_view text, const Schema& schema,
                      const Parameters& parameters) {
  BoundQuery bound{.keeps_duplicates = query.keeps_duplicates};
  const Scope empty(text, schema, parameters, bound.variables);
  for (std::vector<Clause>& clauses : query.branches) {
    const std::size_t offset = clauses.front().offset;
    std::vector<std::string> columns;
    bound.branches.push_back(BranchBinder(empty, bound).bind(clauses, columns));
    if (bound.branches.size() == 1) bound.columns = columns;
    if (columns != bound.columns)
      throw error_at(text, offset, "each part of a UNION must return the same columns");
    if (bound.writes && query.branches.size() > 1)
      throw error_at(text, offset, "writing in a UNION is not supported");
    bound.column_types.resize(columns.size());
    for (std::size_t at = 0; at < columns.size(); ++at) {
      bound.column_types[at] =
          common_type(bound.column_types[at], bound.variables[bound.branches.back().outputs[at]]);
    }
  }
  return bound;
}

}  // namespace annals::graph
