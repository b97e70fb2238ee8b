// A point read as one statement, in which every value and every name is a parameter. That saves a
// server's round trips, and lets an index give the first rows of an order.
#pragma once

#include <span>

#include "graph/binder/binder.hpp"

namespace annals::graph {

enum class Dialect : std::uint8_t { sqlite, postgres };

struct Slot {
  enum class Source : std::uint8_t { constant, parameter, count, time };
  Source source = Source::constant;
  Type type;
  Value value;
  std::string name;  // Of the query's parameter.
};

struct Statement {
  std::string sql;
  std::vector<Slot> slots;
  std::vector<Type> columns;
};

// Whether a planned query starts from a key, is expected to touch few rows, and only compares,
// sorts and returns stored values.
[[nodiscard]] bool is_point_read(const BoundQuery& query, const Schema& schema);
// For such a query, on the present rows.
[[nodiscard]] Statement select_for(const BoundQuery& query, const Schema& schema, Dialect dialect);

[[nodiscard]] std::string placeholder(Dialect dialect, std::size_t number, const Type& type);
[[nodiscard]] std::string sql_type(Dialect dialect, const Type& type);

// " AND …" if the row must be valid at the time, for which `time` gives a parameter.
[[nodiscard]] std::string validity(const Table& table, const std::string& row,
                                   const std::function<std::string()>& time);

}  // namespace annals::graph
