// Functions on lists and maps.
#include <algorithm>

#include "graph/functions/function.hpp"

namespace annals::graph {
namespace {

constexpr std::size_t max_range_items = 1'000'000;

// A negative one is from the end.
std::int64_t place_in(const Row& items, std::int64_t index) {
  return index < 0 ? index + std::ssize(items) : index;
}

Value item_at(const Row& items, std::int64_t index) {
  const std::int64_t place = place_in(items, index);
  return place >= 0 && place < std::ssize(items) ? items[static_cast<std::size_t>(place)] : Value();
}

Value slice_of(const Row& items, std::int64_t from, std::int64_t to) {
  const auto at = [&](std::int64_t index) {
    return items.begin() + std::clamp<std::int64_t>(place_in(items, index), 0, std::ssize(items));
  };
  return Row(at(from), std::max(at(from), at(to)));
}

Value concatenated(const Call& call) {
  Row items;
  for (const Value* side : {&call[0], &call[1]}) {
    const Row* own = side->as<Row>();
    if (own != nullptr) items.insert(items.end(), own->begin(), own->end());
    if (own == nullptr) items.push_back(*side);
  }
  if (items.size() > max_list_items) throw cannot_answer("a list may have at most 5,000,000 items");
  return items;
}

Value range(const Call& call) {
  const std::int64_t last = call[1].integer();
  const std::int64_t step = call.count > 2 ? call[2].integer() : 1;
  if (step == 0) throw cannot_answer("a range's step cannot be zero");
  Row items;
  for (std::int64_t next = call[0].integer(); step > 0 ? next <= last : next >= last;) {
    if (items.size() == max_range_items)
      throw cannot_answer("a range may have at most a million items");
    items.emplace_back(next);
    if (__builtin_add_overflow(next, step, &next)) break;
  }
  return items;
}

}  // namespace

std::span<const Function> list_functions() {
  static constexpr auto table = std::to_array<Function>({
      {"+", "la", "la", concatenated},
      {"+", "al", "la", concatenated},
      {"[]", "li", "x",
       [](const Call& call) -> Value { return item_at(call[0].items(), call[1].integer()); }},
      {"[]", "mt", "a",
       [](const Call& call) -> Value { return (*call[0].as<Map>())[call[1].text()]; }},
      {"[..]", "lii", "=",
       [](const Call& call) -> Value {
         return slice_of(call[0].items(), call[1].integer(), call[2].integer());
       }},
      {"head", "l", "x", [](const Call& call) -> Value { return item_at(call[0].items(), 0); }},
      {"last", "l", "x", [](const Call& call) -> Value { return item_at(call[0].items(), -1); }},
      {"tail", "l", "=",
       [](const Call& call) -> Value { return slice_of(call[0].items(), 1, INT64_MAX); }},
      {"size", "l", "i",
       [](const Call& call) -> Value { return std::int64_t{std::ssize(call[0].items())}; }},
      {"isempty", "l", "b", [](const Call& call) -> Value { return call[0].items().empty(); }},
      {"isempty", "t", "b", [](const Call& call) -> Value { return call[0].text().empty(); }},
      {"reverse", "l", "=",
       [](const Call& call) -> Value {
         return Row(call[0].items().rbegin(), call[0].items().rend());
       }},
      {"range", "ii", "li", range},
      {"range", "iii", "li", range},
      {"keys", "m", "lt",
       [](const Call& call) -> Value {
         return Row(call[0].as<Map>()->names.begin(), call[0].as<Map>()->names.end());
       }},
      {"properties", "m", "m", [](const Call& call) -> Value { return call[0]; }},
  });
  return table;
}

}  // namespace annals::graph
