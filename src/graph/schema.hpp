// A graph's types. Tables and columns are named by their places here, never by users' names.
#pragma once

#include <bit>
#include <map>

#include "graph/value.hpp"

namespace annals::graph {

struct Property {
  std::string name;
  Kind kind = Kind::text;
  bool is_time = false;  // An integer of milliseconds, which a file may give as a date.

  [[nodiscard]] std::string type_name() const { return is_time ? "time" : name_of(Type{kind}); }
};

// The rows of an edge type, or of all node types under one supertype.
struct Table {
  std::string name;
  std::vector<Property> properties;
  TypeSet members = 0;
  std::optional<std::size_t> key;  // These are places among the properties.
  std::optional<std::size_t> valid_from;
  std::optional<std::size_t> valid_until;
  std::vector<std::size_t> indexes;
  // A property of an edge's source. The last of `properties`, which has no name, is a copy of it.
  std::string sorted_by;
  // Its rows count as older than their writing: it has valid time, or an edge type with valid time
  // ends at it.
  bool is_backdated = false;

  [[nodiscard]] Kind kind() const { return key ? Kind::node : Kind::edge; }
  [[nodiscard]] std::optional<std::size_t> find(std::string_view property) const;
  [[nodiscard]] bool has_valid_time() const { return valid_from || valid_until; }
};

struct EntityType {
  std::string name;
  std::size_t table = 0;
  std::vector<std::size_t> properties;
  std::vector<std::size_t> required;
  TypeSet members = 0;              // Itself, or of a supertype the types under it that have rows.
  std::vector<std::string> labels;  // Its own name and its supertypes'.

  std::vector<std::pair<TypeSet, TypeSet>> endpoints;  // Of an edge.
  bool is_to_one = false;

  [[nodiscard]] bool joins(TypeSet from, TypeSet to) const;
};

// How a file writes the times that are not in ISO 8601.
enum class TimeFormat : std::uint8_t {
  seconds,  // These four count from 1970.
  milliseconds,
  microseconds,
  nanoseconds,
  spreadsheet,  // Days since 1899-12-30.
  ymd,          // 20260304
  dmy,
  mdy,
};

struct FileRule {
  std::string file;
  Kind kind = Kind::node;
  std::size_t type = 0;     // With `type_column`, a supertype.
  std::string type_column;  // It names each row's subtype.
  TypeSet from = 0;         // Of an edge: what its ends are the keys of.
  TypeSet to = 0;
  std::string from_column;  // Both or neither. Otherwise the file's header shows them.
  std::string to_column;
  std::optional<char> separator;                   // Otherwise the file's header shows it.
  std::optional<char> decimal_mark;                // Otherwise each column's values show it.
  std::map<std::string, TimeFormat> time_formats;  // By property; likewise.
  bool has_quotes = true;
  bool is_optional = false;
  std::vector<std::string> ignored;
};

struct Schema {
  std::vector<Table> tables;
  std::vector<EntityType> nodes;
  std::vector<EntityType> edges;
  std::vector<FileRule> files;

  [[nodiscard]] const std::vector<EntityType>& types(Kind kind) const {
    return kind == Kind::node ? nodes : edges;
  }
  // Throws `bad_input`, with a suggestion.
  [[nodiscard]] std::size_t type_named(Kind kind, std::string_view name) const;
  [[nodiscard]] TypeSet all(Kind kind) const;
  [[nodiscard]] std::vector<std::size_t> tables_of(Kind kind, TypeSet members) const;
  [[nodiscard]] std::string names_of(Kind kind, TypeSet members) const;
  // The places of the properties that any of these types has. They must share a table.
  [[nodiscard]] std::vector<std::size_t> properties_of(Kind kind, TypeSet members) const;
};

// Throws `bad_input`.
[[nodiscard]] Schema read_schema(std::string_view toml);

// The number of a node or an edge is unique in its graph:
//   bits 40 and up: its table    bits 0 to 39: its place there, from 1
inline constexpr int table_shift = 40;
[[nodiscard]] constexpr std::int64_t id_at(std::size_t table, std::size_t place) {
  return static_cast<std::int64_t>((table << table_shift) + place);
}
[[nodiscard]] constexpr std::size_t table_of_id(std::int64_t id) {
  return static_cast<std::size_t>(id >> table_shift);
}
[[nodiscard]] constexpr std::size_t place_in_table(std::int64_t id) {
  return static_cast<std::size_t>(id) % (std::size_t{1} << table_shift);
}

[[nodiscard]] constexpr TypeSet only(std::size_t type) { return TypeSet{1} << type; }
// The lowest type of a set that is not empty.
[[nodiscard]] constexpr std::size_t first_in(TypeSet types) {
  return static_cast<std::size_t>(std::countr_zero(types));
}

}  // namespace annals::graph
