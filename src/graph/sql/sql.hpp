// The last stage: one statement, in which every value and every name is a parameter.
#pragma once

#include <span>

#include "graph/binder/binder.hpp"

namespace annals::graph {

enum class Dialect : std::uint8_t { sqlite, postgres };

struct Slot {
  enum class Source : std::uint8_t { constant, parameter, count, rows, time };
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

struct Target {
  const Schema* schema = nullptr;
  Dialect dialect = Dialect::sqlite;
  bool reads_past = false;  // Also rows that were since changed or deleted.
};

[[nodiscard]] Statement select_for(const BoundQuery& query, const Target& target);

// A part of a query that writes. It starts from rows that are passed as JSON.
struct Segment {
  std::optional<std::vector<VariableId>> inputs;  // Nothing: from one empty row.
  std::span<const Step> steps;
  std::vector<Expression> outputs;
};
[[nodiscard]] Statement select_for(const Segment& segment, const std::vector<Type>& variables,
                                   const Target& target);

[[nodiscard]] std::string placeholder(Dialect dialect, std::size_t number, const Type& type);
[[nodiscard]] std::string sql_type(Dialect dialect, const Type& type);

}  // namespace annals::graph
