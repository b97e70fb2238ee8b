// Operators and functions: what each takes and gives, and how it is computed.
#pragma once

#include <array>
#include <span>

#include "base/error.hpp"
#include "graph/value.hpp"

namespace annals::graph {

class Reader;

inline constexpr std::size_t max_arguments = 3;
inline constexpr std::size_t max_list_items = 5'000'000;

struct Call {
  std::array<const Value*, max_arguments> arguments{};
  std::size_t count = 0;
  Reader* reader = nullptr;

  [[nodiscard]] const Value& operator[](std::size_t at) const { return *arguments[at]; }
};

// Some share a name, and the first that takes the arguments is used.
struct Function {
  std::string_view name;
  // A letter an argument: b boolean, i integer or time, n number or time, t text, l list, m map,
  // N node, E edge, e either, p path, T time, d duration, a anything but null, ? anything.
  // Any other than ? makes the result null if it is null.
  std::string_view takes;
  // Such a letter; f for a float, = for the first argument's type, x for that of its items, and a
  // leading l for a list of that.
  std::string_view gives;
  Value (*compute)(const Call&) = nullptr;
};

// Each file of this folder has a table.
[[nodiscard]] std::span<const Function> operators();
[[nodiscard]] std::span<const Function> number_functions();
[[nodiscard]] std::span<const Function> text_functions();
[[nodiscard]] std::span<const Function> list_functions();
[[nodiscard]] std::span<const Function> graph_functions();
[[nodiscard]] std::span<const Function> time_functions();

// The first of those that have this name, which lie together. Null if there is none.
[[nodiscard]] const Function* find_function(std::string_view name);
[[nodiscard]] std::vector<std::string_view> function_names();
// Nothing if no function of that name could take such arguments.
[[nodiscard]] std::optional<Type> result_type(const Function& first,
                                              const std::vector<Type>& arguments);
// Throws `bad_input` if none takes these.
[[nodiscard]] Value call_function(const Function& first, const Call& call);
// "toupper()", or an operator as it is written.
[[nodiscard]] std::string title_of(std::string_view name);

// In the order of Aggregate::Sort.
inline constexpr auto aggregate_names =
    std::to_array<std::string_view>({"count", "sum", "avg", "min", "max", "collect",
                                     "percentilecont", "percentiledisc", "stdev", "stdevp"});
[[nodiscard]] bool is_aggregate(std::string_view name);
[[nodiscard]] bool is_comparison(std::string_view name);

// For what goes wrong while a query runs.
[[nodiscard]] Error cannot_answer(const std::string& reason, std::string hint = {});
// These throw that for a result that is out of range.
[[nodiscard]] double finite(double number);
[[nodiscard]] std::int64_t whole_part(double number);
[[nodiscard]] std::int64_t checked_sum(std::int64_t a, std::int64_t b);
[[nodiscard]] std::int64_t checked_product(std::int64_t a, std::int64_t b);

}  // namespace annals::graph
