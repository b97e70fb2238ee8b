// A schema's tables. A row has its number, its type, when it was written, for an edge its two ends,
// and its properties. A row that is changed or deleted moves to a second table, with the time.
#pragma once

#include "graph/storage/backend.hpp"
#include "graph/storage/source.hpp"

namespace annals::graph {

[[nodiscard]] std::size_t first_property_column(const Table& table);
[[nodiscard]] std::vector<Type> column_types(const Table& table);
[[nodiscard]] std::string column_names(const Table& table);
// The Nth parameter of a statement, from 1.
[[nodiscard]] std::string mark(const Backend& backend, std::size_t number,
                               Kind kind = Kind::integer);

// Without those of the past.
[[nodiscard]] std::vector<std::string> table_names(const Schema& schema);
// Of each index, its columns.
[[nodiscard]] std::vector<std::string> indexed_columns(const Table& table, Dialect dialect);

void create_tables(Backend& backend, const Schema& schema);
// The steps of create_tables(), for one table.
void create_bare_table(Backend& backend, const Table& table);
void create_past_indexes(Backend& backend, const Table& table);
void create_indexes(Backend& backend, const Table& table);
void drop_indexes(Backend& backend, const Table& table);
// No number is given twice, also not that of a deleted row.
[[nodiscard]] std::int64_t next_id(Backend& backend, const Schema& schema, std::size_t table);
// Empty if there is none.
[[nodiscard]] Row row_of(Backend& backend, const Schema& schema, std::int64_t id);

// When a row is valid; without valid time, always.
struct Period {
  std::int64_t from = INT64_MIN;
  std::int64_t until = INT64_MAX;

  [[nodiscard]] bool overlaps(const Period& other) const {
    return from < other.until && other.from < until;
  }
};
[[nodiscard]] Period period_of(const Table& table, const Row& row);

}  // namespace annals::graph
