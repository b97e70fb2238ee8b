// Logic, comparison and arithmetic. AND and OR are the evaluator's, as they may skip an operand.
#include <cmath>

#include "graph/functions/function.hpp"

namespace annals::graph {
namespace {

template <bool (*holds)(std::partial_ordering)>
Value compared(const Call& call) {
  const std::partial_ordering result = compare(call[0], call[1]);
  return result == std::partial_ordering::unordered ? Value() : Value(holds(result));
}

template <bool wanted>
Value equal(const Call& call) {
  const std::optional<bool> result = are_equal(call[0], call[1]);
  return result ? Value(*result == wanted) : Value();
}

Value is_member(const Call& call) {
  bool is_unsure = false;
  for (const Value& item : call[1].items()) {
    const std::optional<bool> result = are_equal(call[0], item);
    if (result == true) return true;
    is_unsure = is_unsure || !result;
  }
  return is_unsure ? Value() : Value(false);
}

template <class Number>
Number divisor(Number number) {
  if (number == 0) throw cannot_answer("division by zero");
  return number;
}

Value difference(const Call& call) {
  std::int64_t result = 0;
  if (__builtin_sub_overflow(call[0].integer(), call[1].integer(), &result))
    throw cannot_answer("an integer is out of range");
  return result;
}

// The least integer has no opposite.
Value quotient(const Call& call) {
  const std::int64_t by = divisor(call[1].integer());
  return by == -1 ? checked_product(call[0].integer(), -1) : call[0].integer() / by;
}

Value whole_remainder(const Call& call) {
  const std::int64_t by = divisor(call[1].integer());
  return by == -1 ? 0 : call[0].integer() % by;
}

}  // namespace

std::span<const Function> operators() {
  static constexpr auto table = std::to_array<Function>({
      {"not", "b", "b", [](const Call& call) -> Value { return !call[0].is_true(); }},
      {"xor", "bb", "b",
       [](const Call& call) -> Value { return call[0].is_true() != call[1].is_true(); }},
      {"is null", "?", "b", [](const Call& call) -> Value { return call[0].is_null(); }},
      {"is not null", "?", "b", [](const Call& call) -> Value { return !call[0].is_null(); }},
      {"exists", "?", "b", [](const Call& call) -> Value { return !call[0].is_null(); }},
      {"=", "aa", "b", equal<true>},
      {"<>", "aa", "b", equal<false>},
      {"<", "aa", "b", compared<std::is_lt>},
      {"<=", "aa", "b", compared<std::is_lteq>},
      {">", "aa", "b", compared<std::is_gt>},
      {">=", "aa", "b", compared<std::is_gteq>},
      {"in", "?l", "b", is_member},
      {"+", "ii", "i",
       [](const Call& call) -> Value { return checked_sum(call[0].integer(), call[1].integer()); }},
      {"+", "nn", "f",
       [](const Call& call) -> Value { return finite(call[0].real() + call[1].real()); }},
      {"-", "ii", "i", difference},
      {"-", "nn", "f",
       [](const Call& call) -> Value { return finite(call[0].real() - call[1].real()); }},
      {"*", "ii", "i",
       [](const Call& call) -> Value {
         return checked_product(call[0].integer(), call[1].integer());
       }},
      {"*", "nn", "f",
       [](const Call& call) -> Value { return finite(call[0].real() * call[1].real()); }},
      {"/", "ii", "i", quotient},
      {"/", "nn", "f",
       [](const Call& call) -> Value { return finite(call[0].real() / divisor(call[1].real())); }},
      {"%", "ii", "i", whole_remainder},
      {"%", "nn", "f",
       [](const Call& call) -> Value {
         return std::fmod(call[0].real(), divisor(call[1].real()));
       }},
      {"^", "nn", "f",
       [](const Call& call) -> Value { return finite(std::pow(call[0].real(), call[1].real())); }},
      {"unary -", "i", "i",
       [](const Call& call) -> Value { return checked_product(call[0].integer(), -1); }},
      {"unary -", "n", "f", [](const Call& call) -> Value { return -call[0].real(); }},
  });
  return table;
}

}  // namespace annals::graph
