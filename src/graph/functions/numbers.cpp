// Mathematics, and conversions to numbers and truth.
#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <random>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "graph/functions/function.hpp"

namespace annals::graph {
namespace {

Value rounded(const Call& call) {
  const double number = call[0].real();
  if (call.count == 1 || call[1].integer() == 0)
    return std::floor(number) + (number - std::floor(number) >= 0.5 ? 1 : 0);
  const double scale = std::pow(10.0, call[1].real());
  if (!std::isfinite(scale) || std::abs(number * scale) >= 1e15) return number;
  // By its decimal digits: in binary, 1.005 is a little less than it reads.
  const double scaled = parse_real(fmt::format("{:.15g}", number * scale)).value_or(0);
  return finite(std::round(scaled) / scale);
}

// Null if it is not a number.
Value float_in(const Call& call) {
  static const Pattern number(R"(\A[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\z)");
  const std::string_view text = call[0].text();
  if (!number.is_in(text)) return {};
  return finite(parse_real(text.substr(text.starts_with('+') ? 1 : 0)).value_or(HUGE_VAL));
}

Value integer_in(const Call& call) {
  const Value real = float_in(call);
  if (real.is_null()) return {};
  const std::string_view text = call[0].text();
  const std::optional<std::int64_t> exact =
      parse_integer(text.substr(text.starts_with('+') ? 1 : 0));
  return exact ? *exact : whole_part(real.real());
}

Value truth_in(const Call& call) {
  const std::string word = to_lower(call[0].text());
  return word == "true" || word == "false" ? Value(word == "true") : Value();
}

Value random_fraction(const Call& /*call*/) {
  thread_local std::mt19937_64 generator{std::random_device()()};
  return std::uniform_real_distribution<double>()(generator);
}

}  // namespace

std::span<const Function> number_functions() {
  static constexpr auto table = std::to_array<Function>({
      {"abs", "i", "i",
       [](const Call& call) -> Value {
         return checked_product(call[0].integer(), call[0].integer() < 0 ? -1 : 1);
       }},
      {"abs", "n", "f", [](const Call& call) -> Value { return std::abs(call[0].real()); }},
      {"sign", "n", "i",
       [](const Call& call) -> Value {
         return std::int64_t{call[0].real() > 0 ? 1 : 0} - (call[0].real() < 0 ? 1 : 0);
       }},
      {"round", "n", "f", rounded},
      {"round", "ni", "f", rounded},
      {"ceil", "n", "f",
       [](const Call& call) -> Value { return finite(std::ceil(call[0].real())); }},
      {"floor", "n", "f",
       [](const Call& call) -> Value { return finite(std::floor(call[0].real())); }},
      {"sqrt", "n", "f",
       [](const Call& call) -> Value { return finite(std::sqrt(call[0].real())); }},
      {"exp", "n", "f", [](const Call& call) -> Value { return finite(std::exp(call[0].real())); }},
      {"log", "n", "f", [](const Call& call) -> Value { return finite(std::log(call[0].real())); }},
      {"log10", "n", "f",
       [](const Call& call) -> Value { return finite(std::log10(call[0].real())); }},
      {"sin", "n", "f", [](const Call& call) -> Value { return finite(std::sin(call[0].real())); }},
      {"cos", "n", "f", [](const Call& call) -> Value { return finite(std::cos(call[0].real())); }},
      {"tan", "n", "f", [](const Call& call) -> Value { return finite(std::tan(call[0].real())); }},
      {"pi", "", "f", [](const Call& /*call*/) -> Value { return std::numbers::pi; }},
      {"rand", "", "f", random_fraction},
      {"tointeger", "i", "i", [](const Call& call) -> Value { return call[0].integer(); }},
      {"tointeger", "n", "i", [](const Call& call) -> Value { return whole_part(call[0].real()); }},
      {"tointeger", "t", "i", integer_in},
      {"tointeger", "b", "i",
       [](const Call& call) -> Value { return std::int64_t{call[0].is_true() ? 1 : 0}; }},
      {"tofloat", "n", "f", [](const Call& call) -> Value { return call[0].real(); }},
      {"tofloat", "t", "f", float_in},
      {"toboolean", "b", "b", [](const Call& call) -> Value { return call[0]; }},
      {"toboolean", "t", "b", truth_in},
      {"toboolean", "i", "b", [](const Call& call) -> Value { return call[0].integer() != 0; }},
  });
  return table;
}

}  // namespace annals::graph
