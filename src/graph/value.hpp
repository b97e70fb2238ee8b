// The values of a graph, and their types, which are known before a query runs.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/json.hpp"

namespace annals::graph {

enum class Kind : std::uint8_t { null, boolean, integer, real, text, node, edge };

// Bit N stands for the schema's Nth node type, or edge type.
using TypeSet = std::uint64_t;

struct Type {
  Kind kind = Kind::null;
  int depth = 0;  // Of lists around it.
  TypeSet members = 0;

  [[nodiscard]] bool is(Kind plain) const { return depth == 0 && kind == plain; }
  [[nodiscard]] bool is_number() const { return is(Kind::integer) || is(Kind::real); }
  [[nodiscard]] bool is_entity() const { return is(Kind::node) || is(Kind::edge); }
  [[nodiscard]] Type item() const { return {kind, depth - 1, members}; }
  [[nodiscard]] Type list() const { return {kind, depth + 1, members}; }
};

[[nodiscard]] std::string name_of(const Type& type);
// The type that holds values of both; nothing if there is none.
[[nodiscard]] std::optional<Type> common_type(const Type& a, const Type& b);

struct Value;
using Row = std::vector<Value>;

// A node or an edge, as a result shows it. Within a query it is its number.
struct Entity {
  std::string type;
  std::vector<std::string> names;
  Row values;
  bool operator==(const Entity&) const = default;
};

struct Value : std::variant<std::monostate, bool, std::int64_t, double, std::string, Row, Entity> {
  using variant::variant;

  [[nodiscard]] bool is_null() const { return index() == 0; }
  [[nodiscard]] std::int64_t integer() const { return std::get<std::int64_t>(*this); }
};

[[nodiscard]] std::string to_json(const Value& value);
// A database holds a list as JSON.
[[nodiscard]] Value from_json(json::Value json, const Type& type);
[[nodiscard]] Value list_from_json(std::string_view text, const Type& type);
[[nodiscard]] std::optional<double> parse_real(std::string_view text);

}  // namespace annals::graph
