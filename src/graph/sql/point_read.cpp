// Which queries are left to the database.
#include <algorithm>

#include "base/text.hpp"
#include "graph/functions/function.hpp"
#include "graph/plan/plan.hpp"
#include "graph/sql/sql.hpp"

namespace annals::graph {
namespace {

// Past about so many, the executor's own copy of a table is faster than joins.
constexpr double max_point_rows = 1000;
constexpr int max_point_parts = 100;
constexpr int max_point_height = 8;
constexpr int max_point_joins = 12;

bool is_plain(const Type& type) {
  return type.depth == 0 &&
         (type.is(Kind::time) || (type.kind != Kind::null && type.kind <= Kind::text));
}

class PointReadCheck {
 public:
  PointReadCheck(const BoundQuery& query, const Schema& schema)
      : query_(&query), schema_(&schema) {}

  bool passes() {
    return std::ranges::all_of(query_->column_types, is_plain) &&
           std::ranges::all_of(query_->branches.front().steps,
                               [this](const Step& step) { return passes(step); });
  }

 private:
  bool passes(const Step& step) {
    const auto is_given = [](const std::optional<Expression>& count) {
      return !count || count->is_given();
    };
    switch (step.action) {
      case Step::Action::match:
        return !step.clause.match.is_optional && passes(step.clause.match, rows_);
      case Step::Action::filter:
        return passes(step.clause.match.conditions.front());
      case Step::Action::compute:
        return passes(step.values.front().second);
      case Step::Action::sort:
        return std::ranges::all_of(step.order, [&](const SortKey& key) {
          return is_plain(query_->variables[key.variable]);
        });
      case Step::Action::slice:
        if (step.clause.limit && step.clause.limit->form == Expression::Form::literal)
          rows_ = std::min(rows_, step.clause.limit->value.real());
        return is_given(step.clause.skip) && is_given(step.clause.limit);
      default:
        return false;
    }
  }

  [[nodiscard]] bool has_one_table(const Element& element) const {
    return element.members != 0 &&
           schema_->tables_of(element.kind, query_->variables[element.variable].members).size() ==
               1;
  }

  [[nodiscard]] bool passes(const Hop& hop) const {
    if (!has_one_table(hop.to) || !hop.paths.empty()) return false;
    if (hop.method == Hop::Method::known) return true;
    if (hop.method == Hop::Method::seek) {
      const Table& table = schema_->tables[schema_->tables_of(Kind::node, hop.to.members).front()];
      return table.find(hop.property) == table.key && hop.values.size() == 1 &&
             hop.values.front().value.is_given();
    }
    if (hop.method == Hop::Method::scan || !has_one_table(hop.edge)) return false;
    // Up a chain of to-one edges, there is one path of each length.
    const bool climbs = hop.method == Hop::Method::trails && !hop.keeps_edges &&
                        hop.edge.step_conditions.empty() && hop.ways.size() == 1 &&
                        hop.ways.front().is_outgoing &&
                        schema_->edges[first_in(hop.edge.members)].is_to_one &&
                        std::ranges::none_of(schema_->tables, &Table::has_valid_time);
    return hop.method == Hop::Method::expand || climbs;
  }

  bool passes(const Match& match, double& rows) {
    const double before = rows;
    for (const Hop& hop : match.plan->hops) {
      rows = before * hop.rows;
      if (!passes(hop) || rows > max_point_rows ||
          (hop.method != Hop::Method::known && ++joins_ > max_point_joins))
        return false;
    }
    return std::ranges::all_of(match.conditions,
                               [this](const Expression& condition) { return passes(condition); });
  }

  bool passes(const Expression& expression) {
    const std::vector<Expression>& arguments = expression.arguments;
    if (++parts_ > max_point_parts || expression.height > max_point_height ||
        !std::ranges::all_of(arguments,
                             [this](const Expression& argument) { return passes(argument); }))
      return false;
    if (expression.form == Expression::Form::variable)
      return is_plain(expression.type) || expression.type.is_entity();
    if (!is_plain(expression.type)) return false;
    if (expression.form == Expression::Form::property)
      return arguments.front().form == Expression::Form::variable &&
             arguments.front().type.is_entity();
    if (expression.form == Expression::Form::subquery) {
      double rows = rows_;
      return expression.name == "exists" && passes(*expression.match, rows);
    }
    if (expression.form != Expression::Form::operation) return expression.is_given();
    if (!is_comparison(expression.name))
      return is_one_of(expression.name, {"and", "or", "not", "is null", "is not null", "coalesce"});
    const auto stored = [](const Type& type) {
      return type.is(Kind::time) ? Kind::integer : type.kind;
    };
    return stored(arguments[0].type) == stored(arguments[1].type) &&
           (!arguments[0].type.is_entity() || expression.name == "=" || expression.name == "<>");
  }

  const BoundQuery* query_;
  const Schema* schema_;
  double rows_ = 1;
  int parts_ = 0;
  int joins_ = 0;
};

}  // namespace

bool is_point_read(const BoundQuery& query, const Schema& schema) {
  return !query.writes && query.branches.size() == 1 &&
         query.branches.front().steps.front().action == Step::Action::match &&
         PointReadCheck(query, schema).passes();
}

}  // namespace annals::graph
