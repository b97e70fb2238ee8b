#include "graph/sql/select.hpp"

#include <fmt/core.h>

#include <algorithm>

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

}  // namespace

const Table& Select::table_of(VariableId entity) const {
  const Type& type = (*state_->variables)[entity];
  return schema_->tables[schema_->tables_of(type.kind, type.members).front()];
}

std::string Select::slot(Slot wanted) const {
  const Type type = wanted.type;
  state_->slots.push_back(std::move(wanted));
  return placeholder(state_->dialect, state_->slots.size(), type);
}

// SQLite keeps the order of a CROSS JOIN, which is the planner's.
void Select::join(const std::string& source, const std::string& left_join_on) {
  if (!from_.empty()) from_ += left_join_on.empty() ? " CROSS JOIN " : " LEFT JOIN ";
  from_ += source + (left_join_on.empty() ? "" : " ON " + left_join_on);
}

// A node or an edge gets its row by a left join, which both databases drop if nothing uses it.
void Select::bind(VariableId variable, std::string sql) {
  if (sql.size() > max_sql_bytes) throw Error(ErrorCode::bad_input, "the query is too complex");
  Binding& binding = bindings_[variable] = {std::move(sql)};
  if (!(*state_->variables)[variable].is_entity()) return;
  binding.row = new_alias();
  join(table_of(variable).name + " " + binding.row,
       fmt::format("{}.id = {}", binding.row, binding.sql));
}

void Select::require(std::string condition) {
  if (condition != "true" && std::ranges::count(conditions_, condition) == 0)
    conditions_.push_back(std::move(condition));
}

std::string Select::body(const std::vector<std::string>& columns) const {
  return fmt::format("SELECT {}{}{}", column_list(columns), from_.empty() ? "" : " FROM " + from_,
                     conditions_.empty() ? "" : " WHERE " + annals::join(conditions_, " AND "));
}

std::string Select::ordered(const std::vector<std::string>& columns) const {
  std::string keys;
  for (const auto& [sql, is_descending] : order_)
    keys += fmt::format("{}{} {}", keys.empty() ? " ORDER BY " : ", ", sql,
                        is_descending ? "DESC NULLS FIRST" : "ASC NULLS LAST");
  return body(columns) + keys;
}

std::string Select::finish(const std::vector<VariableId>& outputs) const {
  std::vector<std::string> columns;
  columns.reserve(outputs.size());
  for (const VariableId output : outputs) columns.push_back(bindings_.at(output).sql);
  return ordered(columns);
}

// What follows starts from a subquery, whose columns are the kept variables and the order's keys.
void Select::slice(const Step& step) {
  const auto count = [&](const std::optional<Expression>& given, const char* otherwise) {
    if (!given) return std::string(otherwise);
    return given->form == Expression::Form::parameter
               ? slot({.source = Slot::Source::count, .type = given->type, .name = given->name})
               : sql_of(*given);
  };
  std::vector<std::string> columns;
  columns.reserve(step.kept.size() + order_.size());
  for (const VariableId variable : step.kept) columns.push_back(bindings_.at(variable).sql);
  for (const auto& [sql, is_descending] : order_) columns.push_back(sql);
  const std::string limit = count(step.clause.limit, is_sqlite() ? "-1" : "ALL");
  const std::string alias = new_alias();
  from_ = fmt::format("({} LIMIT {} OFFSET {}) {}", ordered(columns), limit,
                      count(step.clause.skip, "0"), alias);
  conditions_.clear();
  bindings_.clear();
  std::size_t column = 0;
  for (const VariableId variable : step.kept)
    bind(variable, fmt::format("{}.c{}", alias, column++));
  for (auto& [sql, is_descending] : order_) sql = fmt::format("{}.c{}", alias, column++);
}

// These are written alike in both languages.
std::string Select::operation(const Expression& expression) {
  std::vector<std::string> parts;
  parts.reserve(expression.arguments.size());
  for (const Expression& argument : expression.arguments) parts.push_back(sql_of(argument));
  if (expression.name == "coalesce")
    return fmt::format("coalesce({}, NULL)", annals::join(parts, ", "));
  if (expression.name == "not") return fmt::format("(NOT {})", parts[0]);
  return fmt::format("({} {} {})", parts[0], expression.name, parts.size() > 1 ? parts[1] : "");
}

std::string Select::sql_of(const Expression& expression) {
  switch (expression.form) {
    case Expression::Form::literal:
      return slot({.type = expression.type, .value = expression.value});
    case Expression::Form::parameter:
      return slot(
          {.source = Slot::Source::parameter, .type = expression.type, .name = expression.name});
    case Expression::Form::variable:
      return bindings_.at(expression.variable).sql;
    case Expression::Form::property: {
      const VariableId owner = expression.arguments.front().variable;
      const Binding& binding = bindings_.at(owner);
      if (binding.copies.contains(expression.name)) return binding.copies.at(expression.name);
      const std::optional<std::size_t> place = table_of(owner).find(expression.name);
      return place ? fmt::format("{}.p{}", binding.row, *place) : "NULL";
    }
    case Expression::Form::subquery: {
      Select subquery(*state_);
      subquery.bindings_ = bindings_;
      subquery.match(*expression.match);
      return "(EXISTS (" + subquery.body({}) + "))";
    }
    default:
      return operation(expression);
  }
}

void Select::apply(const Step& step) {
  if (step.action == Step::Action::match) match(step.clause.match);
  if (step.action == Step::Action::filter) require(sql_of(step.clause.match.conditions.front()));
  if (step.action == Step::Action::compute)
    bind(step.values.front().first, sql_of(step.values.front().second));
  if (step.action == Step::Action::slice) slice(step);
  if (step.action == Step::Action::sort) order_.clear();
  for (const auto& [variable, is_descending] : step.order)
    order_.emplace_back(bindings_.at(variable).sql, is_descending);
}

Statement select_for(const BoundQuery& query, const Schema& schema, Dialect dialect) {
  StatementState state{&schema, dialect, &query.variables};
  Select select(state);
  for (const Step& step : query.branches.front().steps) select.apply(step);
  std::string sql = select.finish(query.branches.front().outputs);
  return {std::move(sql), std::move(state.slots), query.column_types};
}

}  // namespace annals::graph
