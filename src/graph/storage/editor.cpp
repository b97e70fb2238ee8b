#include "graph/storage/editor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "graph/storage/tables.hpp"

namespace annals::graph {
namespace {

Error broken_rule(const std::string& reason, ErrorCode code = ErrorCode::bad_input) {
  return {code, reason, "nothing was changed"};
}

std::int64_t id_of(const Row& row) { return row[id_column].integer(); }

}  // namespace

std::vector<Row> Editor::ids_where(const Table& table, const std::string& column,
                                   const Value& value, Kind kind) {
  return backend_->run(
      fmt::format("SELECT id FROM {} WHERE {} = {}", table.name, column, mark(*backend_, 1, kind)),
      {value}, {{Kind::integer}});
}

const EntityType& Editor::type_in(const Row& row) const {
  const Kind kind = table_of(id_of(row)).kind();
  return schema_->types(kind)[static_cast<std::size_t>(row[type_column].integer())];
}

void Editor::put(Row& row, const std::string& property, const Value& value) const {
  const Table& table = table_of(id_of(row));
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
  const std::size_t place = first_in(type);
  const std::size_t number = schema_->types(kind)[place].table;
  const Table& table = schema_->tables[number];
  Row row(column_types(table).size());
  row[id_column] = next_id(*backend_, *schema_, number);
  row[type_column] = static_cast<std::int64_t>(place);
  row[since_column] = table.is_backdated ? INT64_MIN : time_;
  for (const auto& [name, value] : properties) put(row, name, value);
  // Without a start of its own, it starts now.
  if (table.valid_from && row[first_property_column(table) + *table.valid_from].is_null())
    row[since_column] = time_;
  return row;
}

bool Editor::has_expired(std::int64_t id) {
  return table_of(id).valid_until &&
         period_of(table_of(id), row_of(*backend_, *schema_, id)).until <= time_;
}

// A node whose time is over cannot be matched, so it gives up its key.
void Editor::require_free_key(const Row& node) {
  const Table& table = table_of(id_of(node));
  const std::size_t place = table.key.value_or(0);
  const Value& key = node[first_property_column(table) + place];
  if (key.is_null())
    throw broken_rule(
        fmt::format("every {} needs its {}", type_in(node).name, table.properties[place].name));
  for (const Row& holder :
       ids_where(table, fmt::format("p{}", place), key, table.properties[place].kind)) {
    if (!has_expired(id_of(holder)))
      throw broken_rule(fmt::format("another {} has the key {} already",
                                    type_in(node).labels.back(), one_line(to_json(key), 60)),
                        ErrorCode::conflict);
    erase(id_of(holder), true);
  }
}

void Editor::require_only_edge(const Row& edge) {
  const Table& table = table_of(id_of(edge));
  for (const Row& other : ids_where(table, "source", edge[source_column], Kind::integer)) {
    if (period_of(table, row_of(*backend_, *schema_, id_of(other)))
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
        throw broken_rule(fmt::format("every {} needs its {}", type_in(row).name,
                                      table_of(id).properties[place].name));
    }
  }
  return changes_;
}

void Editor::insert(const Row& row) {
  const Table& table = table_of(id_of(row));
  const auto is_missing = [&](std::size_t place) {
    return row[first_property_column(table) + place].is_null();
  };
  if (std::ranges::any_of(type_in(row).required, is_missing)) incomplete_.push_back(id_of(row));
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
  return id_of(row);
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
  row[source_column] = from;
  row[target_column] = to;
  if (const std::string& copied = schema_->tables[own.table].sorted_by; !copied.empty()) {
    const Table& source = table_of(from.integer());
    const Row node = row_of(*backend_, *schema_, from.integer());
    row.back() = node[first_property_column(source) + source.find(copied).value_or(0)];
  }
  insert(row);
  ++changes_.edges_created;
  return id_of(row);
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
    row[since_column] = time_;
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
  const bool is_node = table_of(id).kind() == Kind::node;
  if (is_node) erase_edges_of(row, with_edges);
  retire(id);
  ++(is_node ? changes_.nodes_deleted : changes_.edges_deleted);
}

// Without `detaches`, only those whose period is over may go.
void Editor::erase_edges_of(const Row& node, bool detaches) {
  for (const EntityType& type : schema_->edges) {
    for (const char* end : {"source", "target"}) {
      for (const Row& edge :
           ids_where(schema_->tables[type.table], end, node[id_column], Kind::integer)) {
        if (!detaches && !has_expired(id_of(edge)))
          throw Error(ErrorCode::conflict,
                      fmt::format("this {} still has a {}; nothing was changed", type_in(node).name,
                                  type.name),
                      "DETACH DELETE takes its edges too");
        erase(id_of(edge), false);
      }
    }
  }
}

}  // namespace annals::graph
