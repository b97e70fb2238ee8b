// The values of a graph, and what is known of their types before a query runs.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/json.hpp"

namespace annals::graph {

// Those up to `text` are what a table stores. `any` is known only when the query runs.
enum class Kind : std::uint8_t {
  null,
  boolean,
  integer,
  real,
  text,
  node,
  edge,
  path,
  map,
  time,
  duration,
  any
};

// Bit N stands for the schema's Nth node type, or edge type.
using TypeSet = std::uint64_t;

struct Type {
  Kind kind = Kind::null;
  int depth = 0;  // Of lists around it.
  TypeSet members = 0;

  [[nodiscard]] bool is(Kind plain) const { return depth == 0 && kind == plain; }
  [[nodiscard]] bool is_number() const {
    return is(Kind::integer) || is(Kind::real) || is(Kind::time);
  }
  [[nodiscard]] bool is_entity() const { return is(Kind::node) || is(Kind::edge); }
  // Whether it may turn out to suit any use.
  [[nodiscard]] bool is_open() const { return is(Kind::null) || is(Kind::any); }
  [[nodiscard]] Type item() const { return {kind, depth > 0 ? depth - 1 : 0, members}; }
  [[nodiscard]] Type list() const { return {kind, depth + 1, members}; }
};

[[nodiscard]] std::string name_of(const Type& type);
// The type that holds values of both.
[[nodiscard]] Type common_type(const Type& a, const Type& b);

struct Value;
using Row = std::vector<Value>;

// Within a query, a node or an edge is its number.
struct Node {
  std::int64_t id = 0;
  bool operator==(const Node&) const = default;
};
struct Edge {
  std::int64_t id = 0;
  bool operator==(const Edge&) const = default;
};

// A node or an edge, as a result shows it.
struct Entity {
  std::string type;
  std::vector<std::string> names;
  Row values;
  bool operator==(const Entity&) const = default;
};

struct Map {
  std::vector<std::string> names;
  Row values;

  // Null if there is none.
  [[nodiscard]] const Value& operator[](std::string_view name) const;
  void set(const std::string& name, Value value);
  bool operator==(const Map&) const = default;
};

struct Path {
  Row parts;  // Nodes and edges in turn.
  bool operator==(const Path&) const = default;
};

// It also serves as an integer, of milliseconds since 1970.
struct Instant {
  std::int64_t ms = 0;
  bool is_date = false;
  bool had_offset = false;  // It was written in a zone other than UTC, which is not kept.
  bool operator==(const Instant& other) const { return ms == other.ms; }
};

// Months and days differ in length, so they are kept apart.
struct Duration {
  std::int32_t months = 0;
  std::int32_t days = 0;
  std::int64_t ms = 0;
  auto operator<=>(const Duration&) const = default;
};

struct Value : std::variant<std::monostate, bool, std::int64_t, double, std::string, Node, Edge,
                            Path, Map, Instant, Duration, Row, Entity> {
  using variant::variant;

  template <class Held>
  [[nodiscard]] const Held* as() const {
    return std::get_if<Held>(this);
  }
  [[nodiscard]] bool is_null() const { return index() == 0; }
  [[nodiscard]] bool is_true() const { return as<bool>() != nullptr && *as<bool>(); }
  // Of an integer or a time; the number of a node or an edge.
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] double real() const;
  [[nodiscard]] const std::string& text() const { return std::get<std::string>(*this); }
  [[nodiscard]] const Row& items() const { return std::get<Row>(*this); }
  // `any` for a list.
  [[nodiscard]] Kind kind() const {
    return static_cast<Kind>(std::min<std::size_t>(index(), static_cast<std::size_t>(Kind::any)));
  }
};

[[nodiscard]] Type type_of(const Value& value);
[[nodiscard]] std::string describe_type(const Value& value);

// A time is its milliseconds.
[[nodiscard]] std::string to_json(const Value& value);
// Likewise, but for people: a time reads as a time.
[[nodiscard]] std::string to_text(const Value& value);
[[nodiscard]] Value from_json(json::Value json);
[[nodiscard]] std::optional<double> parse_real(std::string_view text);

// Nothing where a null leaves it open. 1 equals 1.0.
[[nodiscard]] std::optional<bool> are_equal(const Value& a, const Value& b);
// As < and > see them: unordered for a null, and for unlike types.
[[nodiscard]] std::partial_ordering compare(const Value& a, const Value& b);
// As ORDER BY and DISTINCT do: every value has a place, and null the last.
[[nodiscard]] std::weak_ordering order(const Value& a, const Value& b);

// For a hash table, by order().
struct SameValue {
  [[nodiscard]] std::size_t operator()(const Value& value) const;
  [[nodiscard]] std::size_t operator()(const Row& row) const;
  [[nodiscard]] bool operator()(const Value& a, const Value& b) const {
    return std::is_eq(order(a, b));
  }
  [[nodiscard]] bool operator()(const Row& a, const Row& b) const;
};

}  // namespace annals::graph
