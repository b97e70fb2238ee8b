// A query as it was written. The binder fills in the types and the variables, and the planner each
// match's plan.
#pragma once

#include <memory>

#include "base/error.hpp"
#include "graph/value.hpp"

namespace annals::graph {

using VariableId = std::size_t;
inline constexpr VariableId no_variable = SIZE_MAX;

struct Function;
struct Match;
struct MatchPlan;

struct Expression {
  enum class Form : std::uint8_t {
    literal,
    parameter,
    variable,
    property,   // `name` of its one argument.
    has_label,  // All of `keys`.
    operation,  // An operator or a function, by `name` in lower case.
    list,
    map,         // Its arguments' names are in `keys`.
    projection,  // Of its first argument, likewise. The key "*" stands for all its properties.
    choice,      // Conditions and results in turn, and last the result of ELSE.
    subquery,    // "exists", "count", or "list" of its one argument.
    each,  // Of a list, a new variable, a condition and a result: "all", "any", "none", "single" or
           // "list".
    reduce,  // Of a list, a new variable, the first value, another variable, and the next value.
  };

  Form form = Form::literal;
  std::string name;
  std::vector<Expression> arguments;
  std::size_t offset = 0;
  Value value;
  bool is_distinct = false;
  std::shared_ptr<Match> match;
  std::vector<std::string> keys;
  bool is_bare_pattern = false;  // A subquery that was written without EXISTS.
  int height = 1;

  Type type;
  VariableId variable = no_variable;
  const Function* function = nullptr;
  std::vector<int> places;  // Of a property in each table; -1 where it has none.

  // Its value is known before the query runs.
  [[nodiscard]] bool is_given() const { return form == Form::literal || form == Form::parameter; }
  // It binds a variable to each item of its first argument.
  [[nodiscard]] bool iterates() const { return form == Form::each || form == Form::reduce; }
  [[nodiscard]] bool is_operation(std::string_view wanted) const {
    return form == Form::operation && name == wanted;
  }
};

// A node or an edge in a pattern.
struct Element {
  Kind kind = Kind::node;
  std::string name;
  std::vector<std::vector<std::string>> labels;  // One of each group.
  std::vector<std::pair<std::string, Expression>> properties;
  bool has_braces = false;
  std::size_t offset = 0;

  enum class Direction : std::uint8_t { right, left, either };
  Direction direction = Direction::either;
  bool is_path = false;  // Of variable length.
  std::int64_t shortest = 1;
  std::optional<std::int64_t> longest;

  VariableId variable = no_variable;
  TypeSet members = 0;
  // Each edge of a path is put in `step`, and must meet these.
  VariableId step = no_variable;
  std::vector<Expression> step_conditions;
};

struct Chain {
  enum class Search : std::uint8_t { every_path, shortest, all_shortest };

  std::vector<Element> elements;  // Nodes and edges in turn.
  std::string name;               // Of the path.
  Search search = Search::every_path;
  VariableId variable = no_variable;
};

struct Match {
  std::vector<Chain> patterns;
  std::vector<Expression> conditions;
  bool is_optional = false;
  std::shared_ptr<const MatchPlan> plan;
};

struct Item {
  Expression expression;
  std::string name;
  bool has_alias = false;
  bool is_descending = false;  // In ORDER BY.
};

struct Assignment {
  Expression property;
  Expression value;
};

struct Clause {
  enum class Verb : std::uint8_t { match, unwind, with, Return, create, merge, set, erase };

  Verb verb = Verb::match;
  std::size_t offset = 0;
  Match match;  // Also what is created or merged, and the WHERE of a WITH.
  std::vector<Item> items;
  bool has_star = false;
  bool is_distinct = false;
  bool detaches = false;
  std::vector<Item> order;
  std::optional<Expression> skip;
  std::optional<Expression> limit;
  std::vector<Assignment> assignments;  // Of a MERGE, those on a match.
  std::vector<Assignment> on_create;

  [[nodiscard]] bool projects() const { return verb == Verb::with || verb == Verb::Return; }
  [[nodiscard]] bool can_end_query() const {
    return verb != Verb::match && verb != Verb::unwind && verb != Verb::with;
  }
};

struct Query {
  std::vector<std::vector<Clause>> branches;  // Of a UNION.
  bool keeps_duplicates = false;
};

inline constexpr std::size_t max_query_bytes = std::size_t{64} << 10;
inline constexpr int max_nesting = 64;
inline constexpr std::size_t max_pattern_elements = 200;

// Throws `bad_input`, which names the line and the column.
[[nodiscard]] Query parse_query(std::string_view text);
[[nodiscard]] Error error_at(std::string_view text, std::size_t offset, std::string_view reason,
                             std::string hint = {});

}  // namespace annals::graph
