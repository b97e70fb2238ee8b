// Patterns as joins. Each node and edge has one table.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "graph/sql/select.hpp"

namespace annals::graph {

// It also requires the row to be valid now.
std::string Select::has_type(const Table& table, const std::string& row, TypeSet members) const {
  std::vector<std::string> types;
  for (TypeSet rest = members & table.members; rest != 0; rest &= rest - 1)
    types.push_back(std::to_string(first_in(rest)));
  if (types.empty()) return "false";
  const bool is_whole = (table.members & ~members) == 0;
  return (is_whole ? "true" : fmt::format("{}.type IN ({})", row, annals::join(types, ", "))) +
         validity(table, row, [&] { return slot({Slot::Source::time, {Kind::integer}}); });
}

// With an empty `id`, it is found by its key.
void Select::reach(const Hop& hop, const std::string& id) {
  const Element& node = hop.to;
  const Table& table = table_of(node.variable);
  TypeSet ends = hop.edge.is_path ? hop.from.members : 0;
  for (const EntityType& type : schema_->edges) {
    for (const Way& way : hop.ways) {
      for (const auto& [from, to] : type.endpoints) {
        if (way.table == type.table) ends |= way.is_outgoing ? to : from;
      }
    }
  }
  // SQLite may move a left join outward once a condition tests its row, so that gets an inner one.
  const bool needs_row =
      id.empty() || ((ends | table.members) & ~node.members) != 0 || table.has_valid_time();
  if (!hop.is_to_known && needs_row) {
    const std::string alias = new_alias();
    join(table.name + " " + alias);
    bindings_[node.variable] = {alias + ".id", alias};
  } else if (!hop.is_to_known) {
    bind(node.variable, id);
  }
  const Binding& binding = bindings_.at(node.variable);
  if (!id.empty() && binding.sql != id) require(fmt::format("{} = {}", binding.sql, id));
  require(has_type(table, binding.row, node.members));
}

void Select::cross(const Hop& hop) {
  const Table& table = table_of(hop.edge.variable);
  const std::string from = bindings_.at(hop.from.variable).sql;
  const std::string edge = new_alias();
  join(table.name + " " + edge);
  require(has_type(table, edge, hop.edge.members));
  bindings_[hop.edge.variable] = {edge + ".id", edge};
  for (const VariableId earlier : hop.apart)
    require(fmt::format("{}.id <> {}", edge, bindings_.at(earlier).sql));
  if (hop.ways.size() == 1) {
    const bool is_outgoing = hop.ways.front().is_outgoing;
    require(fmt::format("{}.{} = {}", edge, is_outgoing ? "source" : "target", from));
    reach(hop, edge + (is_outgoing ? ".target" : ".source"));
    if (!is_outgoing && !table.sorted_by.empty())
      bindings_.at(hop.to.variable).copies[table.sorted_by] =
          fmt::format("{}.p{}", edge, table.properties.size() - 1);
  } else if (hop.is_to_known) {
    const std::string to = bindings_.at(hop.to.variable).sql;
    require(fmt::format(
        "({0}.source = {1} AND {0}.target = {2} OR {0}.target = {1} AND {0}.source = {2})", edge,
        from, to));
    reach(hop, to);
  } else {
    require(fmt::format("({0}.source = {1} OR {0}.target = {1})", edge, from));
    reach(hop, fmt::format("({0}.source + {0}.target - {1})", edge, from));
  }
}

// A path carries the edges that it has used, between commas, and so ends on a cycle.
void Select::climb(const Hop& hop) {
  const auto bound = [&](std::int64_t length) {
    return slot({.type = {Kind::integer}, .value = length});
  };
  const std::string paths = new_alias();
  const std::string search = fmt::format(
      "WITH RECURSIVE {0}(node, used, depth) AS (SELECT {1}, CAST(',' AS TEXT), 0 UNION ALL "
      "SELECT e.target, {0}.used || e.id || ',', {0}.depth + 1 FROM {0} CROSS JOIN {2} e "
      "WHERE e.source = {0}.node AND {3}({0}.used, ',' || e.id || ',') = 0{4}) SELECT {5} AS value "
      "FROM {0}{6}",
      paths, bindings_.at(hop.from.variable).sql, table_of(hop.edge.variable).name,
      is_sqlite() ? "instr" : "strpos",
      hop.edge.longest ? " AND depth < " + bound(*hop.edge.longest) : "",
      is_sqlite() ? "json_group_array(node)" : "node",
      hop.edge.shortest > 0 ? " WHERE depth >= " + bound(hop.edge.shortest) : "");
  // SQLite has no LATERAL, but the argument of json_each() may refer to the rows before it.
  const std::string ends = new_alias();
  join(fmt::format(fmt::runtime(is_sqlite() ? "json_each(({})) {}" : "LATERAL ({}) {}"), search,
                   ends));
  reach(hop, ends + ".value");
}

// PostgreSQL reads a node's edges in their index's order only if it sees that the node is one
// value.
void Select::pin_by_key(const Hop& seek) {
  const Table& table = table_of(seek.to.variable);
  require(fmt::format("{} = (SELECT id FROM {} WHERE p{} = {})", bindings_.at(seek.to.variable).sql,
                      table.name, table.key.value_or(0), sql_of(seek.values.front().value)));
}

void Select::match(const Match& match) {
  const std::vector<Hop>& hops = match.plan->hops;
  for (const Hop& hop : hops) {
    if (hop.method == Hop::Method::expand) cross(hop);
    if (hop.method == Hop::Method::trails) climb(hop);
    if (hop.method < Hop::Method::expand) reach(hop, "");
    const bool follows_seek =
        hops.front().method == Hop::Method::seek && hop.from.variable == hops.front().to.variable;
    if (!is_sqlite() && follows_seek && !bindings_.at(hop.to.variable).copies.empty())
      pin_by_key(hops.front());
  }
  for (const Expression& condition : match.conditions) require(sql_of(condition));
}

}  // namespace annals::graph
