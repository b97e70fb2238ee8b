#include "graph/sql/select.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace annals::graph {
namespace {

// Variables are written out wherever they are used, which can multiply.
constexpr std::size_t max_sql_bytes = std::size_t{1} << 20;

std::string column_list(const std::vector<std::string>& columns) {
  std::string list;
  for (std::size_t at = 0; at < columns.size(); ++at)
    list += fmt::format("{}{} AS c{}", at > 0 ? ", " : "", columns[at], at);
  return list.empty() ? "1 AS c0" : list;
}

std::string select_of(StatementState& state, const Segment& segment,
                      const std::vector<Type>& types) {
  Select select(state);
  if (segment.inputs) select.start_from_rows(*segment.inputs);
  for (const Step& step : segment.steps) select.apply(step);
  std::vector<std::string> columns;
  columns.reserve(types.size());
  for (std::size_t at = 0; at < types.size(); ++at)
    columns.push_back(select.sql_of(segment.outputs[at], types[at]));
  return select.finish(columns);
}

}  // namespace

std::string sql_type(Dialect dialect, const Type& type) {
  constexpr std::array postgres{"bigint", "boolean", "bigint", "float8",
                                "text",   "bigint",  "bigint"};
  constexpr std::array sqlite{"INTEGER", "INTEGER", "INTEGER", "REAL",
                              "TEXT",    "INTEGER", "INTEGER"};
  if (type.depth > 0) return dialect == Dialect::sqlite ? "TEXT" : "jsonb";
  return (dialect == Dialect::sqlite ? sqlite : postgres).at(static_cast<std::size_t>(type.kind));
}

std::string placeholder(Dialect dialect, std::size_t number, const Type& type) {
  if (dialect == Dialect::sqlite) return fmt::format("?{}", number);
  return fmt::format("(${}::{}{})", number, sql_type(dialect, type),
                     type.is(Kind::text) ? R"( COLLATE "C")" : "");
}

std::string Select::slot(Slot wanted) const {
  const Type type = wanted.type;
  state_->slots.push_back(std::move(wanted));
  return placeholder(state_->target.dialect, state_->slots.size(), type);
}

// SQLite keeps the order of a CROSS JOIN, which is the planner's.
void Select::join(const std::string& source, const std::string& left_join_on) {
  if (from_.empty() && !left_join_on.empty()) from_ = "(SELECT 1) " + new_alias();
  if (!from_.empty()) from_ += left_join_on.empty() ? " CROSS JOIN " : " LEFT JOIN ";
  from_ += source + (left_join_on.empty() ? "" : " ON " + left_join_on);
}

// Both databases drop such a join if nothing uses it.
void Select::bind(VariableId variable, std::string sql) {
  if (sql.size() > max_sql_bytes) throw Error(ErrorCode::bad_input, "the query is too complex");
  Binding& binding = bindings_[variable] = {std::move(sql)};
  const Type& type = type_of(variable);
  const std::vector<std::size_t> tables =
      type.is_entity() ? schema_->tables_of(type.kind, type.members) : std::vector<std::size_t>();
  if (tables.size() != 1) return;
  binding.row = new_alias();
  join(rows_of(tables.front()) + " " + binding.row,
       fmt::format("{}.id = {}", binding.row, binding.sql));
}

std::string Select::body(const std::vector<std::string>& columns) const {
  std::string sql =
      fmt::format("SELECT {}{}{}", column_list(columns), from_.empty() ? "" : " FROM " + from_,
                  conditions_.empty() ? "" : " WHERE " + annals::join(conditions_, " AND "));
  if (sql.size() > max_sql_bytes) throw Error(ErrorCode::bad_input, "the query is too complex");
  return sql;
}

std::string Select::order_by() const {
  std::string keys;
  for (const auto& [sql, is_descending] : order_)
    keys += fmt::format("{}{} {}", keys.empty() ? " ORDER BY " : ", ", sql,
                        is_descending ? "DESC NULLS FIRST" : "ASC NULLS LAST");
  return keys;
}

std::string Select::finish(const std::vector<std::string>& columns) {
  return body(columns) + order_by();
}

Select Select::inner() const {
  Select subquery(*state_);
  subquery.bindings_ = bindings_;
  return subquery;
}

// Then come the keys of the order.
std::vector<std::string> Select::columns_of(std::vector<VariableId>& variables) const {
  std::ranges::sort(variables);
  variables.erase(std::ranges::unique(variables).begin(), variables.end());
  std::vector<std::string> columns;
  columns.reserve(variables.size() + order_.size());
  for (const VariableId variable : variables) columns.push_back(bindings_.at(variable).sql);
  for (const auto& [sql, is_descending] : order_) columns.push_back(sql);
  return columns;
}

void Select::restart_from(const std::string& subquery, const std::vector<VariableId>& variables) {
  const std::string alias = new_alias();
  from_ = fmt::format("({}) {}", subquery, alias);
  conditions_.clear();
  bindings_.clear();
  std::size_t column = 0;
  for (const VariableId variable : variables)
    bind(variable, fmt::format("{}.c{}", alias, column++));
  for (auto& [sql, is_descending] : order_) sql = fmt::format("{}.c{}", alias, column++);
}

std::string Select::unwind(const std::string& list, const Type& item) {
  const std::string alias = new_alias();
  join(fmt::format(
      fmt::runtime(is_sqlite() ? "json_each({}) {}"
                               : "jsonb_array_elements({}) WITH ORDINALITY {}(value, key)"),
      list, alias));
  order_.emplace_back(alias + ".key", false);
  return from_json(alias + ".value", item);
}

void Select::start_from_rows(const std::vector<VariableId>& inputs) {
  const Type rows{Kind::null, 2};
  const std::string row = unwind(slot({Slot::Source::rows, rows}), rows.item());
  for (std::size_t at = 0; at < inputs.size(); ++at)
    bind(inputs[at], from_json(fmt::format("({} {} {})", row, is_sqlite() ? "->>" : "->", at),
                               type_of(inputs[at])));
}

void Select::slice(const Step& step) {
  const auto count = [&](const std::optional<Expression>& given, const char* otherwise) {
    if (!given) return std::string(otherwise);
    return given->form == Expression::Form::parameter
               ? slot({Slot::Source::count, given->type, {}, given->name})
               : sql_of(*given);
  };
  std::vector<VariableId> kept = step.kept;
  const std::string rows = finish(columns_of(kept));
  const std::string limit = count(step.clause.limit, is_sqlite() ? "-1" : "ALL");
  restart_from(fmt::format("{} LIMIT {} OFFSET {}", rows, limit, count(step.clause.skip, "0")),
               kept);
}

std::string Select::aggregate(const Expression& call) {
  if (call.arguments.empty()) return "count(*)";
  const Type& type = call.arguments.front().type;
  const std::string value = sql_of(call.arguments.front());
  const char* distinct = call.is_distinct ? "DISTINCT " : "";
  if (call.name == "collect") {
    if (!is_sqlite())
      return fmt::format("coalesce(jsonb_agg({0}{1}) FILTER (WHERE {0} IS NOT NULL), '[]')", value,
                         order_by());
    return fmt::format("json_group_array({}{}) FILTER (WHERE {} IS NOT NULL)", distinct,
                       as_json(value, type), value);
  }
  const bool is_of_truth = type.is(Kind::boolean) && call.name != "count" && !is_sqlite();
  const std::string sql =
      fmt::format("{}({}{}{})", call.name, distinct, value, is_of_truth ? "::int" : "");
  return fmt::format("CAST({} AS {})",
                     call.name == "sum" ? fmt::format("coalesce({}, 0)", sql) : sql,
                     sql_type(state_->target.dialect, call.type));
}

// DISTINCT keeps the rows' order.
void Select::keep_first_of_each(const Step& step) {
  std::vector<VariableId> kept = step.kept;
  order_ = {{fmt::format("row_number() OVER ({})", order_by()), false}};
  const std::string rows = body(columns_of(kept));
  restart_from(rows, kept);
  order_.front().first = fmt::format("min({})", order_.front().first);
  const std::vector<std::string> columns = columns_of(kept);
  restart_from(
      body(columns) + " GROUP BY " + annals::join({columns.begin(), columns.end() - 1}, ", "),
      kept);
}

void Select::group(const Step& step) {
  if (step.values.empty() && !order_.empty()) {
    keep_first_of_each(step);
    return;
  }
  std::vector<VariableId> used = step.kept;
  bool collects = false;
  for (const auto& [variable, call] : step.values) {
    collects = collects || call.name == "collect";
    if (!call.arguments.empty()) used.push_back(call.arguments.front().variable);
  }
  if (!collects) order_.clear();
  // SQLite collects in the order of its input, which it keeps only under a limit.
  const std::string rows = finish(columns_of(used));
  restart_from(rows + (is_sqlite() && !order_.empty() ? " LIMIT -1" : ""), used);

  std::vector<VariableId> results = step.kept;
  std::vector<std::string> columns;
  columns.reserve(results.size() + step.values.size());
  for (const VariableId key : results) columns.push_back(bindings_.at(key).sql);
  const std::string grouping = columns.empty() ? "" : " GROUP BY " + annals::join(columns, ", ");
  for (const auto& [variable, call] : step.values) {
    results.push_back(variable);
    columns.push_back(aggregate(call));
  }
  order_.clear();
  restart_from(body(columns) + grouping, results);
  for (const auto& [variable, call] : step.values) {
    // PostgreSQL's own DISTINCT would sort them.
    if (call.name == "collect" && call.is_distinct && !is_sqlite())
      bind(variable,
           fmt::format("(SELECT coalesce(jsonb_agg(v ORDER BY i), '[]') FROM (SELECT v, min(i) i "
                       "FROM jsonb_array_elements({}) WITH ORDINALITY e(v, i) GROUP BY v) d)",
                       bindings_.at(variable).sql));
  }
}

// SQLite has no LATERAL, but the argument of json_each() may refer to the rows before it.
std::vector<std::string> Select::join_lateral(const Select& subquery,
                                              const std::vector<std::string>& columns,
                                              const std::vector<Type>& types, bool is_optional,
                                              const std::string& prelude) {
  const std::string alias = new_alias();
  const bool is_bare = columns.size() == 1 && types.front().is_entity();
  std::vector<std::string> results;
  std::vector<std::string> packed;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const char* unpacked = is_bare ? "{}.value" : "({}.value ->> {})";
    results.push_back(fmt::format(fmt::runtime(is_sqlite() ? unpacked : "{}.c{}"), alias, at));
    packed.push_back(as_json(columns[at], types[at]));
  }
  const std::string row =
      is_bare ? packed.front() : fmt::format("json_array({})", annals::join(packed, ", "));
  const std::string source =
      is_sqlite() ? fmt::format("json_each(({}{}))", prelude,
                                subquery.body({fmt::format("json_group_array({})", row)}))
                  : fmt::format("LATERAL ({}{})", prelude, subquery.body(columns));
  join(source + " " + alias, is_optional ? "true" : "");
  return results;
}

void Select::apply(const Step& step) {
  if (step.action == Step::Action::match)
    step.clause.match.is_optional ? match_optionally(step.clause.match) : match(step.clause.match);
  if (step.action == Step::Action::filter) filter(step.clause.match.conditions.front());
  if (step.action == Step::Action::slice) slice(step);
  if (step.action == Step::Action::group) group(step);
  if (step.action == Step::Action::sort) order_.clear();
  for (const auto& [variable, is_descending] : step.order)
    order_.emplace_back(bindings_.at(variable).sql, is_descending);
  if (step.action != Step::Action::compute && step.action != Step::Action::unwind) return;
  const auto& [variable, expression] = step.values.front();
  bind(variable, step.action == Step::Action::compute
                     ? sql_of(expression)
                     : unwind(sql_of(expression, type_of(variable).list()), type_of(variable)));
}

Statement select_for(const Segment& segment, const std::vector<Type>& variables,
                     const Target& target) {
  StatementState state{target, &variables};
  std::vector<Type> types;
  std::ranges::transform(segment.outputs, std::back_inserter(types), &Expression::type);
  std::string sql = select_of(state, segment, types);
  return {std::move(sql), std::move(state.slots), std::move(types)};
}

Statement select_for(const BoundQuery& query, const Target& target) {
  StatementState state{target, &query.variables};
  std::vector<std::string> parts;
  for (const Branch& branch : query.branches) {
    Segment segment{.steps = branch.steps};
    for (const VariableId output : branch.outputs)
      segment.outputs.push_back({.form = Expression::Form::variable,
                                 .type = query.variables[output],
                                 .variable = output});
    const std::string sql = select_of(state, segment, query.column_types);
    parts.push_back(query.branches.size() == 1 ? sql : fmt::format("SELECT * FROM ({}) u", sql));
  }
  return {join(parts, query.keeps_duplicates ? " UNION ALL " : " UNION "), std::move(state.slots),
          query.column_types};
}

}  // namespace annals::graph
