// Patterns as joins.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/text.hpp"
#include "graph/sql/select.hpp"

namespace annals::graph {

std::string Select::rows_of(std::size_t table) const {
  const std::string& name = schema_->tables[table].name;
  if (!state_->target.reads_past) return name;
  return fmt::format(
      "(SELECT *, {1} AS until FROM {0} WHERE since <= {1} UNION ALL SELECT * FROM {0}_past WHERE "
      "since <= {1} AND until > {1})",
      name, slot({Slot::Source::time, {Kind::integer}}));
}

std::string Select::visibility(std::size_t table, const std::string& row) const {
  const Table& own = schema_->tables[table];
  std::string sql;
  for (const auto& [place, comparison] :
       {std::pair(own.valid_from, "<="), {own.valid_until, ">"}}) {
    if (place)
      sql += fmt::format(" AND ({0}.p{1} IS NULL OR {0}.p{1} {2} {3})", row, *place, comparison,
                         slot({Slot::Source::time, {Kind::integer}}));
  }
  return sql;
}

// It also requires the row to be valid at the time.
std::string Select::is_among(Kind kind, std::size_t table, const std::string& row,
                             TypeSet members) const {
  std::vector<std::string> types;
  for (TypeSet rest = members & schema_->tables[table].members; rest != 0; rest &= rest - 1)
    types.push_back(std::to_string(std::countr_zero(rest)));
  if (types.empty()) return "false";
  const bool is_whole = kind == Kind::edge || (schema_->tables[table].members & ~members) == 0;
  return (is_whole ? "true" : fmt::format("{}.type IN ({})", row, annals::join(types, ", "))) +
         visibility(table, row);
}

std::string Select::source_of(Kind kind, TypeSet members) const {
  const char* columns = kind == Kind::edge ? "id, source, target" : "id";
  std::vector<std::string> parts;
  for (const std::size_t table : schema_->tables_of(kind, members))
    parts.push_back(fmt::format("SELECT {} FROM {} r WHERE {}", columns, rows_of(table),
                                is_among(kind, table, "r", members)));
  if (parts.empty())
    parts.emplace_back(
        "SELECT n AS id, n AS source, n AS target FROM (SELECT CAST(0 AS bigint) AS n) r WHERE "
        "false");
  return "(" + annals::join(parts, " UNION ALL ") + ")";
}

std::string Select::has_type(const Binding& entity, const Type& type, TypeSet members) const {
  if (!entity.row.empty())
    return "(" +
           is_among(type.kind, schema_->tables_of(type.kind, type.members).front(), entity.row,
                    members) +
           ")";
  std::string sql = "(false";
  for (const std::size_t table : schema_->tables_of(type.kind, type.members & members)) {
    const std::string row = new_alias();
    sql += fmt::format(" OR EXISTS (SELECT 1 FROM {0} {1} WHERE {1}.id = {2} AND {3})",
                       rows_of(table), row, entity.sql, is_among(type.kind, table, row, members));
  }
  return sql + ")";
}

void Select::require(std::string condition) {
  if (condition != "true" && condition != "(true)" &&
      std::ranges::count(conditions_, condition) == 0)
    conditions_.push_back(std::move(condition));
}

// A database may test a condition before the pattern, and so divide by what the pattern rules out.
void Select::filter(const Expression& condition) {
  const std::string sql = sql_of(condition, {Kind::boolean});
  const bool divides = std::ranges::any_of(
      std::array{" / ", " % ", "graph_integer(3", "graph_integer(4", "graph_real("},
      [&](const char* mark) { return contains(sql, mark); });
  require(divides && !conditions_.empty()
              ? fmt::format("CASE WHEN {} THEN {} END", annals::join(conditions_, " AND "), sql)
              : sql);
}

// Whether the edge can also lead to tables in which the next node is not looked for.
bool Select::can_stray(const Hop& hop) const {
  const bool is_either = hop.edge->direction == Element::Direction::either;
  const bool goes_along = hop.goes_right == (hop.edge->direction == Element::Direction::right);
  TypeSet ends = hop.edge->is_path ? type_of(hop.from->variable).members : 0;
  for (const EntityType& type : schema_->edges) {
    if ((type.members & hop.edge->members) == 0) continue;
    for (const auto& [from, to] : type.endpoints)
      ends |= (is_either || goes_along ? to : 0) | (is_either || !goes_along ? from : 0);
  }
  const TypeSet wanted = type_of(hop.to->variable).members;
  return schema_->tables_of(Kind::node, ends | wanted) != schema_->tables_of(Kind::node, wanted);
}

// With an empty `id`, it is searched for.
void Select::reach(const Hop& hop, const std::string& id) {
  const Element& node = *hop.to;
  const Type& type = type_of(node.variable);
  const std::vector<std::size_t> tables = schema_->tables_of(Kind::node, type.members);
  const auto [entry, is_new] = bindings_.try_emplace(node.variable, Binding{id});
  Binding& binding = entry->second;
  if (is_new && !id.empty() && !state_->target.reads_past && !can_stray(hop)) {
    // An edge's ends exist, so the row is read only if something of it is used.
    bind(node.variable, id);
  } else if (is_new && (tables.size() == 1 || id.empty())) {
    const std::string alias = new_alias();
    join((tables.size() == 1 ? rows_of(tables.front()) : source_of(Kind::node, type.members)) +
         " " + alias);
    binding = {alias + ".id", tables.size() == 1 ? alias : ""};
  }
  if (!is_new && id.empty()) require(binding.sql + " IS NOT NULL");
  if (!id.empty() && binding.sql != id) require(fmt::format("{} = {}", binding.sql, id));
  require(has_type(binding, type, node.members));
}

// Returns the node at its other end.
std::string Select::step_over(const Hop& hop, const std::string& from, std::string& edge) {
  const TypeSet members = hop.edge->members;
  edge = new_alias();
  const std::vector<std::size_t> tables = schema_->tables_of(Kind::edge, members);
  join((tables.size() == 1 ? rows_of(tables.front()) : source_of(Kind::edge, members)) + " " +
       edge);
  if (tables.size() == 1) require(is_among(Kind::edge, tables.front(), edge, members));
  if (hop.edge->direction == Element::Direction::either) {
    if (const auto known = bindings_.find(hop.to->variable); known != bindings_.end()) {
      require(fmt::format(
          "({0}.source = {1} AND {0}.target = {2} OR {0}.target = {1} AND {0}.source = {2})", edge,
          from, known->second.sql));
      return known->second.sql;
    }
    require(fmt::format("({0}.source = {1} OR {0}.target = {1})", edge, from));
    return fmt::format("({0}.source + {0}.target - {1})", edge, from);
  }
  const bool goes_along = hop.goes_right == (hop.edge->direction == Element::Direction::right);
  require(fmt::format("{}.{} = {}", edge, goes_along ? "source" : "target", from));
  return edge + (goes_along ? ".target" : ".source");
}

void Select::cross(const Hop& hop) {
  std::string edge;
  const std::string node = step_over(hop, bindings_.at(hop.from->variable).sql, edge);
  const TypeSet members = hop.edge->members;
  const bool has_row =
      std::has_single_bit(members) && type_of(hop.edge->variable).members == members;
  bindings_[hop.edge->variable] = {edge + ".id", has_row ? edge : ""};
  reach(hop, node);
  if (!has_row || node != edge + ".source" || state_->target.reads_past) return;
  const Table& table = schema_->tables[schema_->tables_of(Kind::edge, members).front()];
  if (!table.sorted_by.empty())
    bindings_.at(hop.to->variable).copies[table.sorted_by] =
        fmt::format("{}.p{}", edge, table.properties.size() - 1);
}

// PostgreSQL reads a node's edges in their index's order only if it sees that the node is one
// value.
void Select::pin_by_key(const Element& node, const Match& match) {
  const std::vector<std::size_t> tables =
      schema_->tables_of(Kind::node, type_of(node.variable).members);
  if (is_sqlite() || tables.size() != 1) return;
  const Table& table = schema_->tables[tables.front()];
  for (const Expression& condition : match.conditions) {
    if (condition.form != Expression::Form::operation || condition.name != "=") continue;
    const Expression& left = condition.arguments.front();
    const Expression& right = condition.arguments.back();
    const bool is_of_key = left.form == Expression::Form::property &&
                           left.arguments.front().variable == node.variable &&
                           table.find(left.name) == table.key;
    if (is_of_key && right.form <= Expression::Form::parameter && right.type.kind == left.type.kind)
      require(fmt::format("{} = (SELECT id FROM {} WHERE p{} = {})",
                          bindings_.at(node.variable).sql, table.name, table.key.value_or(0),
                          sql_of(right)));
  }
}

// A path carries the edges that it has used, between commas, and so ends on a cycle.
void Select::walk(const Hop& hop, bool keeps_edges) {
  const std::string paths = new_alias();
  Select next(*state_);
  next.join(paths);
  std::string edge;
  const std::string node = next.step_over(hop, paths + ".node", edge);
  next.require(fmt::format("{}({}.used, ',' || {}.id || ',') = 0", is_sqlite() ? "instr" : "strpos",
                           paths, edge));
  if (const std::optional<std::int64_t> longest = hop.edge->longest)
    next.require(
        fmt::format("{}.depth < {}", paths, slot({.type = {Kind::integer}, .value = *longest})));
  if (std::ranges::any_of(schema_->tables, &Table::has_valid_time))
    next.require(next.has_type({node}, {Kind::node, 0, schema_->all(Kind::node)}, ~TypeSet{0}));
  const std::string used = fmt::format(
      fmt::runtime(hop.goes_right ? "{0}.used || {1}.id || ','" : "',' || {1}.id || {0}.used"),
      paths, edge);
  const std::string prelude = fmt::format(
      "WITH RECURSIVE {}(node, used, depth) AS (SELECT {}, CAST(',' AS TEXT), 0 UNION ALL {}) ",
      paths, bindings_.at(hop.from->variable).sql, next.body({node, used, paths + ".depth + 1"}));
  Select ends(*state_);
  ends.join(paths);
  if (hop.edge->shortest > 0)
    ends.require(fmt::format("{}.depth >= {}", paths,
                             slot({.type = {Kind::integer}, .value = hop.edge->shortest})));
  const Type list = type_of(hop.edge->variable);
  const std::string edges =
      fmt::format("CAST('[' || {}({}.used, ',') || ']' AS {})", is_sqlite() ? "trim" : "btrim",
                  paths, sql_type(state_->target.dialect, list));
  std::vector<std::string> columns{paths + ".node"};
  if (keeps_edges) columns.push_back(edges);
  columns = join_lateral(ends, columns, {{Kind::node}, list}, false, prelude);
  if (keeps_edges) bindings_[hop.edge->variable] = {columns[1]};
  reach(hop, columns[0]);
}

void Select::keep_edges_apart(const Element& one, const Element& other) {
  if ((one.members & other.members) == 0) return;
  Select shared = inner();
  std::vector<std::string> ids;
  for (const Element* edge : {&one, &other}) {
    const std::string& sql = bindings_.at(edge->variable).sql;
    ids.push_back(edge->is_path ? shared.unwind(sql, {Kind::edge}) : sql);
  }
  shared.require(ids[0] + " = " + ids[1]);
  require(one.is_path || other.is_path ? fmt::format("NOT EXISTS ({})", shared.body({}))
                                       : ids[0] + " <> " + ids[1]);
}

void Select::match(const Match& match) {
  std::set<VariableId> known;
  for (const auto& [variable, binding] : bindings_) known.insert(variable);
  std::vector<const Element*> edges;
  const std::vector<Hop> plan = plan_match(match, known, *schema_);
  for (const Hop& hop : plan) {
    if (hop.edge == nullptr) {
      reach(hop, "");
      continue;
    }
    const auto could_share = [&](const Hop& other) {
      return other.edge != nullptr && other.edge != hop.edge &&
             (other.edge->members & hop.edge->members) != 0;
    };
    hop.edge->is_path ? walk(hop, !hop.edge->name.empty() || std::ranges::any_of(plan, could_share))
                      : cross(hop);
    if (!bindings_.at(hop.to->variable).copies.empty()) pin_by_key(*hop.from, match);
    for (const Element* earlier : edges) keep_edges_apart(*earlier, *hop.edge);
    edges.push_back(hop.edge);
  }
  for (const Expression& condition : match.conditions) filter(condition);
}

void Select::match_optionally(const Match& match) {
  Select subquery = inner();
  subquery.match(match);
  std::vector<VariableId> found;
  std::vector<std::string> columns;
  std::vector<Type> types;
  for (const auto& [variable, binding] : subquery.bindings_) {
    if (bindings_.contains(variable)) continue;
    found.push_back(variable);
    columns.push_back(binding.sql);
    types.push_back(type_of(variable));
  }
  if (found.empty()) return;
  columns = join_lateral(subquery, columns, types, true);
  for (std::size_t at = 0; at < found.size(); ++at) bind(found[at], columns[at]);
}

}  // namespace annals::graph
