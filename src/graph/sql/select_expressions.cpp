// Expressions as SQL.
#include <fmt/args.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "graph/binder/functions.hpp"
#include "graph/sql/select.hpp"

namespace annals::graph {

std::string Select::null_of(const Type& type) const {
  return fmt::format("CAST(NULL AS {})", sql_type(state_->target.dialect, type));
}

// SQLite forgets that a text is JSON once it is in a column, and writes floats with too few digits.
std::string Select::as_json(const std::string& sql, const Type& type) const {
  if (!is_sqlite()) return sql;
  if (type.depth > 0) return fmt::format("json({})", sql);
  if (type.is(Kind::text)) return fmt::format("({} || '')", sql);
  return type.is(Kind::real) ? fmt::format("json(graph_digits({}))", sql) : sql;
}

std::string Select::from_json(const std::string& json, const Type& type) const {
  if (is_sqlite()) return type.is(Kind::real) ? fmt::format("({} + 0.0)", json) : json;
  if (type.depth > 0) return fmt::format("nullif({}, 'null')", json);
  return fmt::format(
      "(({} #>> '{{}}'){})", json,
      type.is(Kind::text) ? R"( COLLATE "C")" : "::" + sql_type(Dialect::postgres, type));
}

Select::Binding Select::binding_of(const Expression& entity) {
  return entity.form == Expression::Form::variable ? bindings_.at(entity.variable)
                                                   : Binding{sql_of(entity)};
}

// `column` gives nothing for a table that lacks it.
std::string Select::from_row(
    const Expression& entity,
    const std::function<std::string(std::size_t, const std::string&)>& column) {
  const Binding binding = binding_of(entity);
  std::vector<std::string> choices;
  for (const std::size_t table : schema_->tables_of(entity.type.kind, entity.type.members)) {
    const std::string row = binding.row.empty() ? new_alias() : binding.row;
    const std::string sql = column(table, row);
    if (!sql.empty())
      choices.push_back(binding.row.empty()
                            ? fmt::format("(SELECT {0} FROM {1} {2} WHERE {2}.id = {3})", sql,
                                          rows_of(table), row, binding.sql)
                            : sql);
  }
  if (choices.empty()) return "NULL";
  return choices.size() == 1 ? choices.front()
                             : fmt::format("coalesce({})", annals::join(choices, ", "));
}

std::string Select::property(const Expression& expression) {
  const auto owner = bindings_.find(expression.arguments.front().variable);
  if (owner != bindings_.end() && owner->second.copies.contains(expression.name))
    return owner->second.copies.at(expression.name);
  return from_row(expression.arguments.front(), [&](std::size_t table, const std::string& row) {
    const std::optional<std::size_t> place = schema_->tables[table].find(expression.name);
    return place ? fmt::format("{}.p{}", row, *place) : "";
  });
}

std::string Select::type_names(const Expression& expression) {
  const Expression& entity = expression.arguments.front();
  return from_row(entity, [&](std::size_t table, const std::string& row) {
    std::string sql = fmt::format("CASE {}.type", row);
    for (TypeSet rest = schema_->tables[table].members; rest != 0; rest &= rest - 1) {
      const EntityType& type =
          schema_->types(entity.type.kind)[static_cast<std::size_t>(std::countr_zero(rest))];
      const Value names = expression.type.depth > 0
                              ? Value(Row(type.labels.begin(), type.labels.end()))
                              : Value(type.name);
      sql += fmt::format(" WHEN {} THEN {}", std::countr_zero(rest),
                         slot({.type = expression.type, .value = names}));
    }
    return "(" + sql + " END)";
  });
}

std::string Select::membership(const Expression& left, const Expression& list) {
  const Type item =
      list.type.depth > 0 && !list.type.item().is(Kind::null) ? list.type.item() : left.type;
  if (list.form == Expression::Form::list && list.arguments.empty()) return "(1 = 0)";
  const std::string value = sql_of(left, left.type.is(Kind::null) ? item : left.type);
  if (list.form == Expression::Form::list) {
    std::vector<std::string> items;
    items.reserve(list.arguments.size());
    for (const Expression& argument : list.arguments) items.push_back(sql_of(argument, item));
    return fmt::format("({} IN ({}))", value, annals::join(items, ", "));
  }
  // A list that is null holds an unknown item.
  Select items = inner();
  const std::string one =
      items.unwind(fmt::format("coalesce({}, '[null]')", sql_of(list, item.list())), item);
  return fmt::format("({} IN ({}))", value, items.body({one}));
}

std::string Select::function(const Expression& expression) {
  std::vector<Type> types;
  std::ranges::transform(expression.arguments, std::back_inserter(types), &Expression::type);
  const Function& found = *find_function(expression.name, types);
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (std::size_t at = 0; at < types.size(); ++at)
    arguments.push_back(sql_of(expression.arguments[at],
                               types[at].is(Kind::null) ? type_taken(found, at) : types[at]));
  return fmt::vformat(is_sqlite() || found.postgres.empty() ? found.sqlite : found.postgres,
                      arguments);
}

// SQLite's parser takes only so many brackets, and a chain of AND or of OR needs none.
std::string Select::chain_of(const Expression& expression) {
  const Expression& left = expression.arguments.front();
  const bool goes_on = left.form == Expression::Form::operation && left.name == expression.name;
  const std::string first = goes_on ? chain_of(left) : sql_of(left, {Kind::boolean});
  return fmt::format("{} {} {}", first, expression.name == "and" ? "AND" : "OR",
                     sql_of(expression.arguments.back(), {Kind::boolean}));
}

std::string Select::operation(const Expression& expression) {
  const std::string& name = expression.name;
  const std::vector<Expression>& arguments = expression.arguments;
  if (name == "in") return membership(arguments[0], arguments[1]);
  if (name == "labels" || name == "type") return type_names(expression);
  if (name == "coalesce") return composite(expression);
  if (name == "and" || name == "or") return "(" + chain_of(expression) + ")";
  if (name != "[]" && !is_comparison(name)) return function(expression);
  if (arguments[0].type.is(Kind::null) || arguments[1].type.is(Kind::null))
    return null_of(expression.type);
  const std::string left = sql_of(arguments[0]);
  const std::string right = sql_of(arguments[1]);
  if (name != "[]") return fmt::format("({} {} {})", left, name, right);
  return from_json(
      fmt::format(
          fmt::runtime(is_sqlite()
                           ? "json_extract({}, replace('$[' || {} || ']', '-', '#-'))"
                           : "({} -> int8larger(int8smaller({}, 1e9::bigint), -1e9::bigint)::int)"),
          left, right),
      expression.type);
}

// A comprehension, or a quantifier with its three truth values.
std::string Select::each(const Expression& expression) {
  const std::vector<Expression>& parts = expression.arguments;
  const std::string list = sql_of(parts[0], parts[1].type.list());
  Select items = inner();
  items.bind(parts[1].variable, items.unwind(list, parts[1].type));
  const std::string holds = items.sql_of(parts[2], {Kind::boolean});
  std::string sql;
  if (expression.name == "list") {
    items.require(holds);
    const std::string item = as_json(items.sql_of(parts[3]), parts[3].type);
    sql = items.body(
        {is_sqlite() ? fmt::format("json_group_array({})", item)
                     : fmt::format("coalesce(jsonb_agg({}{}), '[]')", item, items.order_by())});
  } else {
    const std::map<std::string_view, const char*> verdicts{
        {"any", "WHEN yes > 0 THEN true WHEN unsure = 0 THEN false"},
        {"none", "WHEN yes > 0 THEN false WHEN unsure = 0 THEN true"},
        {"all", "WHEN yes + unsure < total THEN false WHEN unsure = 0 THEN true"},
        {"single", "WHEN yes > 1 THEN false WHEN unsure = 0 THEN yes = 1"}};
    sql = fmt::format(
        "SELECT CASE {} END FROM (SELECT count(*) FILTER (WHERE c0) AS yes, count(*) - count(c0) "
        "AS unsure, count(*) AS total FROM ({}) i) n",
        verdicts.at(expression.name), items.body({holds}));
  }
  return fmt::format("(CASE WHEN {} IS NOT NULL THEN ({}) END)", list, sql);
}

// A list, a CASE or a coalesce().
std::string Select::composite(const Expression& expression) {
  const bool is_list = expression.form == Expression::Form::list;
  const bool is_choice = expression.form == Expression::Form::choice;
  const Type type = is_list ? expression.type.item() : expression.type;
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < expression.arguments.size(); ++at) {
    const bool is_last = at + 1 == expression.arguments.size();
    const bool is_condition = is_choice && at % 2 == 0 && !is_last;
    std::string sql = sql_of(expression.arguments[at], is_condition ? Type{Kind::boolean} : type);
    const char* result = is_last ? "ELSE " : "THEN ";
    if (is_choice) sql.insert(0, is_condition ? "WHEN " : result);
    parts.push_back(is_list ? as_json(sql, type) : sql);
  }
  if (is_choice) return fmt::format("(CASE {} END)", annals::join(parts, " "));
  const std::string all = annals::join(parts, ", ");
  if (!is_list) return fmt::format("coalesce({}, NULL)", all);
  return fmt::format(fmt::runtime(is_sqlite() ? "json_array({})" : "to_jsonb(ARRAY[{}]::{}[])"),
                     all, sql_type(Dialect::postgres, type));
}

std::string Select::sql_of(const Expression& expression) {
  if (expression.type.is(Kind::null)) return null_of({});
  switch (expression.form) {
    case Expression::Form::literal:
      return slot({.type = expression.type, .value = expression.value});
    case Expression::Form::parameter:
      return slot({Slot::Source::parameter, expression.type, {}, expression.name});
    case Expression::Form::variable:
      return bindings_.at(expression.variable).sql;
    case Expression::Form::property:
      return property(expression);
    case Expression::Form::has_label: {
      const Binding entity = binding_of(expression.arguments.front());
      return fmt::format(
          "(CASE WHEN {} IS NOT NULL THEN {} END)", entity.sql,
          has_type(entity, expression.arguments.front().type, expression.type.members));
    }
    case Expression::Form::operation:
      return operation(expression);
    case Expression::Form::each:
      return each(expression);
    case Expression::Form::subquery: {
      Select subquery = inner();
      subquery.match(*expression.match);
      return expression.name == "count" ? "(" + subquery.body({"count(*)"}) + ")"
                                        : "(EXISTS (" + subquery.body({}) + "))";
    }
    default:
      return composite(expression);
  }
}

std::string Select::sql_of(const Expression& expression, const Type& wanted) {
  if (expression.type.is(Kind::null)) return null_of(wanted);
  const std::string sql = sql_of(expression);
  return wanted.is(Kind::real) && !expression.type.is(Kind::real)
             ? fmt::format("CAST({} AS {})", sql, sql_type(state_->target.dialect, wanted))
             : sql;
}

}  // namespace annals::graph
