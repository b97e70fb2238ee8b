#include "graph/storage/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace annals::graph {
namespace {

constexpr std::size_t max_covered_properties = 4;

// What a traversal reads besides the ends, so that it needs no row.
std::string covered_columns(const Table& table, Dialect dialect) {
  std::string columns = dialect == Dialect::postgres ? ", id" : "";
  for (std::size_t place = 0; place < table.properties.size(); ++place) {
    const Property& property = table.properties[place];
    const bool is_small =
        property.kind != Kind::text && !property.name.empty() && place < max_covered_properties;
    if (is_small || place == table.valid_from || place == table.valid_until)
      columns += fmt::format(", p{}", place);
  }
  return columns;
}

}  // namespace

std::vector<std::string> indexed_columns(const Table& table, Dialect dialect) {
  std::vector<std::string> indexes;
  if (table.key) {
    indexes = {fmt::format("p{}", *table.key)};
  } else {
    const std::string order =
        table.sorted_by.empty() ? "" : fmt::format("p{}, ", table.properties.size() - 1);
    const std::string rest = covered_columns(table, dialect);
    indexes = {"source, target" + rest, fmt::format("target, {}source{}", order, rest)};
  }
  for (const std::size_t place : table.indexes) indexes.push_back(fmt::format("p{}", place));
  return indexes;
}

std::size_t first_property_column(const Table& table) {
  return table.key ? source_column : target_column + 1;
}

std::vector<Type> column_types(const Table& table) {
  std::vector<Type> types(first_property_column(table), {Kind::integer});
  for (const Property& property : table.properties) types.push_back({property.kind});
  return types;
}

std::string column_names(const Table& table) {
  std::string names = table.key ? "id, type, since" : "id, type, since, source, target";
  for (std::size_t place = 0; place < table.properties.size(); ++place)
    names += fmt::format(", p{}", place);
  return names;
}

std::string mark(const Backend& backend, std::size_t number, Kind kind) {
  return placeholder(backend.dialect(), number, {kind});
}

std::vector<std::string> table_names(const Schema& schema) {
  std::vector<std::string> names;
  std::ranges::transform(schema.tables, std::back_inserter(names), &Table::name);
  return names;
}

void create_tables(Backend& backend, const Schema& schema) {
  for (const Table& table : schema.tables) {
    create_bare_table(backend, table);
    create_past_indexes(backend, table);
    create_indexes(backend, table);
  }
}

void create_bare_table(Backend& backend, const Table& table) {
  const Dialect dialect = backend.dialect();
  const std::string integer = sql_type(dialect, {Kind::integer});
  const std::string names = column_names(table);
  const std::vector<std::string_view> each = split(names, ',');
  const std::vector<Type> types = column_types(table);
  std::string columns;
  for (std::size_t at = 1; at < types.size(); ++at)
    columns += fmt::format(
        ",{} {}{}", each[at], sql_type(dialect, types[at]),
        dialect == Dialect::postgres && types[at].is(Kind::text) ? R"( COLLATE "C")" : "");
  backend.run(fmt::format("CREATE TABLE {}(id {} PRIMARY KEY{})", table.name, integer, columns));
  backend.run(
      fmt::format("CREATE TABLE {0}_past(id {1}{2}, until {1})", table.name, integer, columns));
}

void create_past_indexes(Backend& backend, const Table& table) {
  std::vector<std::string> past = indexed_columns(table, backend.dialect());
  past.emplace_back("id");
  for (std::size_t at = 0; at < past.size(); ++at)
    backend.run(
        fmt::format("CREATE INDEX {0}_past_{1} ON {0}_past({2})", table.name, at, past[at]));
}

void create_indexes(Backend& backend, const Table& table) {
  const std::vector<std::string> indexes = indexed_columns(table, backend.dialect());
  for (std::size_t at = 0; at < indexes.size(); ++at)
    backend.run(fmt::format("CREATE {0}INDEX {1}_{2} ON {1}({3})",
                            at == 0 && table.key ? "UNIQUE " : "", table.name, at, indexes[at]));
}

void drop_indexes(Backend& backend, const Table& table) {
  for (std::size_t left = indexed_columns(table, backend.dialect()).size(); left > 0; --left)
    backend.run(fmt::format("DROP INDEX {}_{}", table.name, left - 1));
}

std::int64_t next_id(Backend& backend, const Schema& schema, std::size_t table) {
  std::int64_t highest = id_at(table, 0);
  for (const Row& row :
       backend.run(fmt::format("SELECT max(id) FROM {0} UNION ALL SELECT max(id) FROM {0}_past",
                               schema.tables[table].name),
                   {}, {{Kind::integer}})) {
    if (!row.front().is_null()) highest = std::max(highest, row.front().integer());
  }
  return highest + 1;
}

Row row_of(Backend& backend, const Schema& schema, std::int64_t id) {
  const Table& table = schema.tables.at(table_of_id(id));
  std::vector<Row> rows =
      backend.run(fmt::format("SELECT {} FROM {} WHERE id = {}", column_names(table), table.name,
                              mark(backend, 1)),
                  {id}, column_types(table));
  return rows.empty() ? Row() : std::move(rows.front());
}

Period period_of(const Table& table, const Row& row) {
  Period period;
  for (const auto& [place, bound] :
       {std::pair(table.valid_from, &period.from), {table.valid_until, &period.until}}) {
    if (place && !row[first_property_column(table) + *place].is_null())
      *bound = row[first_property_column(table) + *place].integer();
  }
  return period;
}

}  // namespace annals::graph
