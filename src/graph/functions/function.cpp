#include "graph/functions/function.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace annals::graph {
namespace {

// Those of one name are put together. An entry without a name ends the list.
const std::vector<Function>& all_functions() {
  static const std::vector<Function> all = [] {
    std::vector<Function> functions;
    for (const auto& table : {operators(), number_functions(), text_functions(), time_functions(),
                              list_functions(), graph_functions()})
      functions.insert(functions.end(), table.begin(), table.end());
    std::ranges::stable_sort(functions, {}, &Function::name);
    functions.emplace_back();
    return functions;
  }();
  return all;
}

const Function* next_overload(const Function* function) {
  return function[1].name == function->name ? function + 1 : nullptr;
}

constexpr std::string_view kind_letters = "_biftNEpmTda";  // By Kind.

bool accepts(char letter, Kind kind, bool is_list) {
  if (letter == 'a' || letter == '?') return true;
  if (is_list) return letter == 'l';
  if (letter == 'n') return Type{kind}.is_number();
  if (letter == 'e') return Type{kind}.is_entity();
  return letter == kind_letters[static_cast<std::size_t>(kind)] ||
         (letter == 'i' && kind == Kind::time);
}

Type type_given(std::string_view gives, const std::vector<Type>& arguments) {
  if (gives.size() > 1) return type_given(gives.substr(1), arguments).list();
  if (gives == "=") return arguments.front();
  if (gives == "x") return arguments.front().item();
  return {static_cast<Kind>(kind_letters.find(gives)), 0,
          gives == "N" || gives == "E" ? ~TypeSet{0} : 0};
}

}  // namespace

const Function* find_function(std::string_view name) {
  const std::span<const Function> named =
      std::span(all_functions()).first(all_functions().size() - 1);
  const auto found = std::ranges::lower_bound(named, name, {}, &Function::name);
  return found != named.end() && found->name == name ? &*found : nullptr;
}

std::vector<std::string_view> function_names() {
  std::vector<std::string_view> names(aggregate_names.begin(), aggregate_names.end());
  for (const Function& function : all_functions()) {
    if (function.name.size() > 2) names.push_back(function.name);
  }
  return names;
}

std::optional<Type> result_type(const Function& first, const std::vector<Type>& arguments) {
  const bool is_open = std::ranges::any_of(arguments, &Type::is_open);
  std::optional<Type> result;
  for (const Function* function = &first; function != nullptr; function = next_overload(function)) {
    const bool takes_them =
        std::ranges::equal(function->takes, arguments, [](char letter, const Type& type) {
          return type.is_open() || accepts(letter, type.kind, type.depth > 0);
        });
    if (!takes_them) continue;
    const Type given = type_given(function->gives, arguments);
    result = result ? common_type(*result, given) : given;
    if (!is_open) break;
  }
  return result;
}

Value call_function(const Function& first, const Call& call) {
  for (const Function* function = &first; function != nullptr; function = next_overload(function)) {
    if (function->takes.size() != call.count) continue;
    bool takes_them = true;
    for (std::size_t at = 0; at < call.count; ++at) {
      const Kind kind = call[at].kind();
      if (kind == Kind::null && function->takes[at] != '?') return {};
      takes_them = takes_them && accepts(function->takes[at], kind, kind == Kind::any);
    }
    if (takes_them) return function->compute(call);
  }
  std::vector<std::string> types;
  types.reserve(call.count);
  for (std::size_t at = 0; at < call.count; ++at) types.push_back(describe_type(call[at]));
  throw cannot_answer(fmt::format("{} cannot take {}", title_of(first.name), join(types, " and ")));
}

std::string title_of(std::string_view name) {
  const bool is_operator = !is_alpha(name.front()) || contains(name, " ") ||
                           is_one_of(name, {"in", "not", "xor", "contains"});
  return fmt::format("{}{}", name, is_operator ? "" : "()");
}

bool is_aggregate(std::string_view name) { return std::ranges::count(aggregate_names, name) > 0; }

bool is_comparison(std::string_view name) {
  return is_one_of(name, {"=", "<>", "<", "<=", ">", ">="});
}

Error cannot_answer(const std::string& reason, std::string hint) {
  return {ErrorCode::bad_input, "the query cannot be answered: " + reason, std::move(hint)};
}

double finite(double number) {
  if (!std::isfinite(number)) throw cannot_answer("a result is not a finite number");
  return number;
}

std::int64_t whole_part(double number) {
  if (!(number < 0x1p63) || number < -0x1p63) throw cannot_answer("an integer is out of range");
  return static_cast<std::int64_t>(number);
}

std::int64_t checked_sum(std::int64_t a, std::int64_t b) {
  if (__builtin_add_overflow(a, b, &a)) throw cannot_answer("an integer is out of range");
  return a;
}

std::int64_t checked_product(std::int64_t a, std::int64_t b) {
  if (__builtin_mul_overflow(a, b, &a)) throw cannot_answer("an integer is out of range");
  return a;
}

}  // namespace annals::graph
