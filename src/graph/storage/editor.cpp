#include "graph/storage/editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "graph/storage/tables.hpp"

namespace annals::graph {
namespace {

Error broken_rule(const std::string& reason, ErrorCode code = ErrorCode::bad_input) {
  return {code, reason, "nothing was changed"};
}

}  // namespace

std::vector<Row> Editor::ids_where(const Table& table, const std::string& column,
                                   const Value& value, Kind kind) {
  return backend_->run(
      fmt::format("SELECT id FROM {} WHERE {} = {}", table.name, column, mark(*backend_, 1, kind)),
      {value}, {{Kind::integer}});
}

const EntityType& Editor::type_in(const Row& row) const {
  return schema_->types(table_of(row[0].integer()).key
                            ? Kind::node
                            : Kind::edge)[static_cast<std::size_t>(row[1].integer())];
}

void Editor::put(Row& row, const std::string& property, const Value& value) const {
  const Table& table = table_of(row[0].integer());
  const std::size_t place = table.find(property).value_or(SIZE_MAX);
  if (std::ranges::count(type_in(row).properties, place) == 0)
    throw broken_rule(fmt::format("{} has no property \"{}\"", type_in(row).name, property));
  const Property& own = table.properties[place];
  Value stored = value.kind() == Kind::time ? Value(value.integer()) : value;
  if (stored.kind() == Kind::integer && own.kind == Kind::real) stored = stored.real();
  if (!stored.is_null() && stored.kind() != own.kind)
    throw broken_rule(
        fmt::format("\"{}\" takes {}, not {}", property, own.type_name(), describe_type(value)));
  row[first_property_column(table) + place] = std::move(stored);
}

Row Editor::new_row(Kind kind, TypeSet type, const Properties& properties) {
  const auto place = static_cast<std::size_t>(std::countr_zero(type));
  const std::size_t table = schema_->types(kind)[place].table;
  Row row{next_id(*backend_, *schema_, table), static_cast<std::int64_t>(place),
          schema_->tables[table].is_backdated ? INT64_MIN : time_};
  row.resize(column_types(schema_->tables[table]).size());
  for (const auto& [name, value] : properties) put(row, name, value);
  // Without a start of its own, it starts now.
  if (const std::optional<std::size_t> start = schema_->tables[table].valid_from;
      start && row[first_property_column(schema_->tables[table]) + *start].is_null())
    row[2] = time_;
  return row;
}

bool Editor::has_expired(std::int64_t id) {
  return table_of(id).valid_until &&
         period_of(table_of(id), row_of(*backend_, *schema_, id)).until <= time_;
}

// A node whose time is over cannot be matched, so it gives up its key.
void Editor::require_free_key(const Row& node) {
  const Table& table = table_of(node[0].integer());
  const std::size_t place = table.key.value_or(0);
  const Value& key = node[first_property_column(table) + place];
  if (key.is_null())
    throw broken_rule(
        fmt::format("a {} needs its {}", type_in(node).name, table.properties[place].name));
  for (const Row& holder :
       ids_where(table, fmt::format("p{}", place), key, table.properties[place].kind)) {
    if (!has_expired(holder[0].integer()))
      throw broken_rule(fmt::format("a {} has the key {} already", type_in(node).labels.back(),
                                    one_line(to_json(key), 60)),
                        ErrorCode::conflict);
    erase(holder[0].integer(), true);
  }
}

void Editor::require_only_edge(const Row& edge) {
  const Table& table = table_of(edge[0].integer());
  for (const Row& other : ids_where(table, "source", edge[3], Kind::integer)) {
    if (period_of(table, row_of(*backend_, *schema_, other[0].integer()))
            .overlaps(period_of(table, edge)))
      throw broken_rule(fmt::format("this node has its one {} already", type_in(edge).name),
                        ErrorCode::conflict);
  }
}

Changes Editor::finish() {
  for (const std::int64_t id : incomplete_) {
    const Row row = row_of(*backend_, *schema_, id);
    if (row.empty()) continue;
    for (const std::size_t place : type_in(row).required) {
      if (row[first_property_column(table_of(id)) + place].is_null())
        throw broken_rule(fmt::format("a {} needs its {}", type_in(row).name,
                                      table_of(id).properties[place].name));
    }
  }
  return changes_;
}

void Editor::insert(const Row& row) {
  const Table& table = table_of(row[0].integer());
  const auto is_missing = [&](std::size_t place) {
    return row[first_property_column(table) + place].is_null();
  };
  if (std::ranges::any_of(type_in(row).required, is_missing))
    incomplete_.push_back(row[0].integer());
  if (const Period period = period_of(table, row); period.until < period.from)
    throw broken_rule(fmt::format("this {} would end before it begins", type_in(row).name));
  if (table.key) require_free_key(row);
  if (type_in(row).is_to_one) require_only_edge(row);
  std::vector<std::string> marks;
  for (const Type& type : column_types(table))
    marks.push_back(mark(*backend_, marks.size() + 1, type.kind));
  backend_->run(fmt::format("INSERT INTO {} VALUES ({})", table.name, join(marks, ", ")), row);
}

void Editor::retire(std::int64_t id) {
  const std::string& table = table_of(id).name;
  backend_->run(fmt::format("INSERT INTO {0}_past SELECT *, {2} FROM {0} WHERE id = {1}", table,
                            mark(*backend_, 1), mark(*backend_, 2)),
                {id, time_});
  remove(id);
}

void Editor::remove(std::int64_t id) {
  backend_->run(fmt::format("DELETE FROM {} WHERE id = {}", table_of(id).name, mark(*backend_, 1)),
                {id});
}

std::int64_t Editor::add_node(TypeSet type, const Properties& properties) {
  const Row row = new_row(Kind::node, type, properties);
  insert(row);
  ++changes_.nodes_created;
  return row[0].integer();
}

std::int64_t Editor::add_edge(TypeSet type, const Value& from, const Value& to,
                              const Properties& properties) {
  Row row = new_row(Kind::edge, type, properties);
  const EntityType& own = type_in(row);
  const auto type_of_end = [&](const Value& end) -> const EntityType& {
    const Row node = end.is_null() ? Row() : row_of(*backend_, *schema_, end.integer());
    if (node.empty())
      throw broken_rule(fmt::format("an end of the {} is null, or deleted", own.name));
    return type_in(node);
  };
  if (!own.joins(type_of_end(from).members, type_of_end(to).members))
    throw broken_rule(fmt::format("{} cannot go from a {} to a {}", own.name,
                                  type_of_end(from).name, type_of_end(to).name));
  row[3] = from;
  row[4] = to;
  if (const std::string& copied = schema_->tables[own.table].sorted_by; !copied.empty()) {
    const Table& source = table_of(from.integer());
    row.back() =
        row_of(*backend_, *schema_,
               from.integer())[first_property_column(source) + source.find(copied).value_or(0)];
  }
  insert(row);
  ++changes_.edges_created;
  return row[0].integer();
}

void Editor::set(std::int64_t id, const std::string& property, const Value& value) {
  Row row = row_of(*backend_, *schema_, id);
  if (row.empty()) throw broken_rule("what was deleted cannot be changed");
  put(row, property, value);
  const Table& table = table_of(id);
  const std::size_t place = table.find(property).value_or(0);
  const Value stored = row[first_property_column(table) + place];
  const auto update = [&](const std::string& name, std::size_t column, const char* key) {
    backend_->run(fmt::format("UPDATE {} SET p{} = {} WHERE {} = {}", name, column,
                              mark(*backend_, 1), key, mark(*backend_, 2)),
                  {stored, id});
  };
  if (place == table.valid_from || place == table.valid_until) {
    // A period speaks of the past too, so it holds for every version.
    update(table.name + "_past", place, "id");
    remove(id);
  } else {
    row[2] = time_;
    retire(id);
  }
  insert(row);
  for (const Table& edges : schema_->tables) {
    if (edges.sorted_by == property && (stored.is_null() || stored.kind() == Kind::integer))
      update(edges.name, edges.properties.size() - 1, "source");
  }
  ++changes_.properties_set;
}

void Editor::erase(std::int64_t id, bool with_edges) {
  const Row row = row_of(*backend_, *schema_, id);
  if (row.empty()) return;
  const bool is_node = table_of(id).key.has_value();
  for (const EntityType& type :
       std::span(schema_->edges).first(is_node ? schema_->edges.size() : 0)) {
    for (const char* end : {"source", "target"}) {
      for (const Row& edge : ids_where(schema_->tables[type.table], end, id, Kind::integer)) {
        if (!with_edges && !has_expired(edge[0].integer()))
          throw Error(ErrorCode::conflict,
                      fmt::format("this {} still has a {}; nothing was changed", type_in(row).name,
                                  type.name),
                      "DETACH DELETE takes its edges too");
        erase(edge[0].integer(), false);
      }
    }
  }
  retire(id);
  ++(is_node ? changes_.nodes_deleted : changes_.edges_deleted);
}

}  // namespace annals::graph
