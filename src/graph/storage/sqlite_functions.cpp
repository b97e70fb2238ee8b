#include "graph/storage/sqlite_functions.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "graph/storage/sqlite_backend.hpp"
#include "graph/value.hpp"

namespace annals::graph {
namespace {

using Given = sqlite3_value**;

constexpr std::size_t max_range_items = 1'000'000;

std::string_view text_in(sqlite3_value* value) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
  return {text, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

Value checked_integer(Given given) {
  const std::int64_t a = sqlite3_value_int64(given[1]);
  const std::int64_t b = sqlite3_value_int64(given[2]);
  const int operation = sqlite3_value_int(given[0]);
  if (operation >= 3 && b == 0) throw std::range_error("division by zero");
  if (operation == 4) return b == -1 ? 0 : a % b;
  if (operation == 3 && b != -1) return a / b;
  std::int64_t result = 0;
  const bool overflows = (operation == 0 && __builtin_add_overflow(a, b, &result)) ||
                         (operation == 1 && __builtin_sub_overflow(a, b, &result)) ||
                         (operation > 1 && __builtin_mul_overflow(a, b, &result));
  if (overflows) throw std::range_error("an integer is out of range");
  return result;
}

Value finite(double number) {
  if (!std::isfinite(number)) throw std::range_error("a result is not a finite number");
  return number;
}

Value checked_real(Given given) {
  const double a = sqlite3_value_double(given[1]);
  const double b = sqlite3_value_double(given[2]);
  if (sqlite3_value_int(given[0]) == 1) return finite(std::pow(a, b));
  if (b == 0) throw std::range_error("division by zero");
  return finite(a / b);
}

Value in_case(Given given) {
  std::string result;
  for (std::string_view rest = text_in(given[1]); !rest.empty();
       rest.remove_prefix(first_character(rest).bytes)) {
    const auto code = static_cast<utf8proc_int32_t>(first_character(rest).code);
    const bool is_upper = sqlite3_value_int(given[0]) == 1;
    std::array<utf8proc_uint8_t, 4> bytes{};
    const utf8proc_ssize_t size = utf8proc_encode_char(
        is_upper ? utf8proc_toupper(code) : utf8proc_tolower(code), bytes.data());
    result += is_upper && code == U'ß' ? "SS" : std::string(bytes.begin(), bytes.begin() + size);
  }
  return result;
}

Value pieces(Given given) {
  std::string_view text = text_in(given[0]);
  const std::string_view separator = text_in(given[1]);
  Row items;
  for (;;) {
    const std::size_t end =
        separator.empty() && !text.empty() ? first_character(text).bytes : text.find(separator);
    items.emplace_back(std::string(text.substr(0, end)));
    if (end >= text.size()) return to_json(items);
    text.remove_prefix(end + separator.size());
  }
}

Value range(Given given) {
  const std::int64_t last = sqlite3_value_int64(given[1]);
  const std::int64_t step = sqlite3_value_int64(given[2]);
  Row items;
  for (std::int64_t next = sqlite3_value_int64(given[0]);
       step >= 0 ? next <= last : next >= last;) {
    if (step == 0 || items.size() == max_range_items)
      throw std::range_error(step == 0 ? "a range's step cannot be zero"
                                       : "a range may have at most a million items");
    items.emplace_back(next);
    if (__builtin_add_overflow(next, step, &next)) break;
  }
  return to_json(items);
}

Value number_in(Given given) {
  static const Pattern whole(R"(\A[-+]?[0-9]+(\.[0-9]*)?\z)");
  static const Pattern real(R"(\A[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\z)");
  const bool is_real = sqlite3_value_int(given[0]) == 1;
  std::string_view text = text_in(given[1]);
  if (!(is_real ? real : whole).find(text)) return {};
  if (text.starts_with('+')) text.remove_prefix(1);
  if (is_real) return finite(parse_real(text).value_or(HUGE_VAL));
  const std::optional<std::int64_t> number = parse_integer(text.substr(0, text.find('.')));
  if (!number) throw std::range_error("an integer is out of range");
  return *number;
}

Value whole_part(Given given) {
  const double number = sqlite3_value_double(given[0]);
  if (number >= 0x1p63 || number < -0x1p63) throw std::range_error("an integer is out of range");
  return static_cast<std::int64_t>(number);
}

// Each as JSON.
std::vector<std::string> items_in(sqlite3_value* list) {
  json::Parser parser;
  std::vector<std::string> items;
  for (const json::Value item : parser.parse(text_in(list)).root.items())
    items.push_back(item.exists() ? item.to_json() : "null");
  return items;
}

Value list_of(const std::vector<std::string>& items) { return "[" + join(items, ",") + "]"; }

Value concatenated(Given given) {
  std::vector<std::string> items = items_in(given[0]);
  std::ranges::move(items_in(given[1]), std::back_inserter(items));
  return list_of(items);
}

Value sliced(Given given) {
  const std::vector<std::string> items = items_in(given[0]);
  const auto place = [&](int argument) {
    const std::int64_t index = sqlite3_value_int64(given[argument]);
    return items.begin() + std::clamp<std::int64_t>(index < 0 ? index + std::ssize(items) : index,
                                                    0, std::ssize(items));
  };
  return list_of({place(1), std::max(place(1), place(2))});
}

Value reversed(Given given) {
  const bool is_list = sqlite3_value_int(given[0]) == 1;
  std::vector<std::string> items = is_list ? items_in(given[1]) : std::vector<std::string>();
  for (std::string_view rest = is_list ? "" : text_in(given[1]); !rest.empty();
       rest.remove_prefix(items.back().size()))
    items.emplace_back(first_characters(rest, 1));
  std::ranges::reverse(items);
  return is_list ? list_of(items) : join(items, "");
}

struct Added {
  const char* name;
  int arguments;
  Value (*compute)(Given);
};

constexpr auto added_functions = std::to_array<Added>({
    {"graph_integer", 3, checked_integer},
    {"graph_real", 3, checked_real},
    {"graph_finite", 1, [](Given given) { return finite(sqlite3_value_double(given[0])); }},
    {"graph_digits", 1, [](Given given) { return Value(to_json(sqlite3_value_double(given[0]))); }},
    {"graph_ends_with", 2,
     [](Given given) {
       return Value(std::int64_t{text_in(given[0]).ends_with(text_in(given[1])) ? 1 : 0});
     }},
    {"graph_concatenate", 2, concatenated},
    {"graph_slice", 3, sliced},
    {"graph_reverse", 2, reversed},
    {"graph_whole", 1, whole_part},
    {"graph_case", 2, in_case},
    {"graph_split", 2, pieces},
    {"graph_range", 3, range},
    {"graph_number", 2, number_in},
});

// Any null gives null.
void call_added(sqlite3_context* context, int count, Given given) try {
  for (int at = 0; at < count; ++at) {
    if (sqlite3_value_type(given[at]) == SQLITE_NULL) return;
  }
  set_result(context, static_cast<const Added*>(sqlite3_user_data(context))->compute(given));
} catch (const std::exception& error) {
  sqlite3_result_error(context, error.what(), -1);
}

}  // namespace

void add_graph_functions(sqlite3* handle) {
  for (const Added& function : added_functions)
    sqlite3_create_function(handle, function.name, function.arguments,
                            SQLITE_UTF8 | SQLITE_DETERMINISTIC, const_cast<Added*>(&function),
                            call_added, nullptr, nullptr);
}

}  // namespace annals::graph
