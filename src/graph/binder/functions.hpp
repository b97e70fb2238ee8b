// Operators and functions: what each takes and gives, and how each database spells it.
#pragma once

#include "graph/value.hpp"

namespace annals::graph {

struct Function {
  std::string_view name;
  // A letter an argument: b boolean, i integer, n number, t text, l list, a anything.
  std::string_view takes;
  char gives = 'b';  // Also f for a float, T or I for a list of texts or integers, and = for the
                     // first argument's type.
  std::string_view sqlite;    // With {0}, {1} and {2}.
  std::string_view postgres;  // Empty: the same.
};

// Null if none of that name takes such arguments.
[[nodiscard]] const Function* find_function(std::string_view name,
                                            const std::vector<Type>& arguments);
[[nodiscard]] Type type_taken(const Function& function, std::size_t place);
[[nodiscard]] Type result_of(const Function& function);
[[nodiscard]] bool is_aggregate(std::string_view name);
[[nodiscard]] bool is_comparison(std::string_view name);

}  // namespace annals::graph
