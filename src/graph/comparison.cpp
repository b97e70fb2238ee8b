// Equality, comparison and order, which openCypher defines apart.
#include <algorithm>
#include <array>
#include <numeric>

#include "base/time.hpp"
#include "graph/value.hpp"

namespace annals::graph {
namespace {

bool is_numeric(const Value& value) { return Type{value.kind()}.is_number(); }

// A float cannot hold every integer.
std::weak_ordering order_numbers(const Value& a, const Value& b) {
  if (a.kind() != Kind::real && b.kind() != Kind::real) return a.integer() <=> b.integer();
  const auto exact = [](const Value& value) {
    return value.kind() == Kind::real ? value.real() : static_cast<long double>(value.integer());
  };
  if (exact(a) == exact(b)) return std::weak_ordering::equivalent;
  return exact(a) < exact(b) ? std::weak_ordering::less : std::weak_ordering::greater;
}

int rank_of(const Value& value) {
  // From the lowest: map, node, edge, list, path, duration, text, boolean, number or time, null.
  // The array is by Kind, in which `any` stands for a list.
  constexpr std::array ranks{9, 7, 8, 8, 6, 1, 2, 4, 0, 8, 5, 3};
  return ranks.at(static_cast<std::size_t>(value.kind()));
}

std::weak_ordering order_rows(const Row& a, const Row& b) {
  return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end(), order);
}

// The names in their order, and then their values.
std::pair<Row, Row> sorted_entries(const Map& map) {
  std::vector<std::string> names = map.names;
  std::ranges::sort(names);
  Row values;
  values.reserve(names.size());
  for (const std::string& name : names) values.push_back(map[name]);
  return {Row(names.begin(), names.end()), std::move(values)};
}

std::optional<bool> are_rows_equal(const Row& a, const Row& b) {
  if (a.size() != b.size()) return false;
  std::optional<bool> result = true;
  for (std::size_t at = 0; at < a.size(); ++at) {
    const std::optional<bool> one = are_equal(a[at], b[at]);
    if (one == false) return false;
    if (!one) result.reset();
  }
  return result;
}

std::size_t mixed(std::size_t hash, std::size_t more) {
  hash = (hash ^ more) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 29);
}

// In milliseconds, with months of the mean length.
long double length_of(const Value& duration) {
  const Duration& parts = *duration.as<Duration>();
  return parts.months * 2'629'746'000.0L + parts.days * static_cast<long double>(day_ms) + parts.ms;
}

}  // namespace

std::optional<bool> are_equal(const Value& a, const Value& b) {
  if (a.is_null() || b.is_null()) return std::nullopt;
  if (a.index() == b.index() && a.kind() < Kind::path) return a == b;
  if (a.as<Row>() != nullptr && b.as<Row>() != nullptr) return are_rows_equal(a.items(), b.items());
  if (a.kind() != Kind::map || b.kind() != Kind::map) return std::is_eq(order(a, b));
  const auto [a_names, a_values] = sorted_entries(*a.as<Map>());
  const auto [b_names, b_values] = sorted_entries(*b.as<Map>());
  return a_names == b_names ? are_rows_equal(a_values, b_values) : false;
}

std::partial_ordering compare(const Value& a, const Value& b) {
  if (is_numeric(a) && is_numeric(b)) return order_numbers(a, b);
  if (a.index() != b.index()) return std::partial_ordering::unordered;
  if (a.as<Row>() != nullptr)
    return std::lexicographical_compare_three_way(a.items().begin(), a.items().end(),
                                                  b.items().begin(), b.items().end(), compare);
  // Durations have an order only where no month's length decides it.
  const bool is_ordered = a.kind() == Kind::text || a.kind() == Kind::boolean ||
                          (a.kind() == Kind::duration && a.as<Duration>()->months == 0 &&
                           b.as<Duration>()->months == 0);
  if (!is_ordered) return std::partial_ordering::unordered;
  if (a.kind() != Kind::duration) return order(a, b);
  return length_of(a) <=> length_of(b);
}

std::weak_ordering order(const Value& a, const Value& b) {
  if (is_numeric(a) && is_numeric(b)) return order_numbers(a, b);
  if (a.index() != b.index()) return rank_of(a) <=> rank_of(b);
  switch (a.kind()) {
    case Kind::null:
      return std::weak_ordering::equivalent;
    case Kind::boolean:
      return static_cast<int>(a.is_true()) <=> static_cast<int>(b.is_true());
    case Kind::text:
      return a.text() <=> b.text();
    case Kind::path:
      return order_rows(a.as<Path>()->parts, b.as<Path>()->parts);
    case Kind::duration:
      if (length_of(a) == length_of(b)) return *a.as<Duration>() <=> *b.as<Duration>();
      return length_of(a) < length_of(b) ? std::weak_ordering::less : std::weak_ordering::greater;
    case Kind::any:
      return order_rows(a.items(), b.items());
    case Kind::map: {
      const auto [a_names, a_values] = sorted_entries(*a.as<Map>());
      const auto [b_names, b_values] = sorted_entries(*b.as<Map>());
      return a_names == b_names ? order_rows(a_values, b_values) : order_rows(a_names, b_names);
    }
    default:
      return a.integer() <=> b.integer();
  }
}

std::size_t SameValue::operator()(const Value& value) const {
  switch (value.kind()) {
    case Kind::null:
    case Kind::boolean:
      return value.is_true() ? 1 : 0;
    case Kind::real: {
      const double number = value.real();
      const bool fits = number >= -0x1p63 && number < 0x1p63;
      if (fits && static_cast<double>(static_cast<std::int64_t>(number)) == number)
        return (*this)(Value(static_cast<std::int64_t>(number)));
      return std::hash<double>()(number);
    }
    case Kind::text:
      return std::hash<std::string>()(value.text());
    case Kind::path:
      return (*this)(value.as<Path>()->parts);
    case Kind::map:
      return (*this)(sorted_entries(*value.as<Map>()).second);
    case Kind::duration:
      return mixed(static_cast<std::size_t>(value.as<Duration>()->days),
                   static_cast<std::size_t>(value.as<Duration>()->ms));
    case Kind::any:
      return (*this)(value.items());
    default:
      return mixed(0, static_cast<std::size_t>(value.integer()));
  }
}

std::size_t SameValue::operator()(const Row& row) const {
  return std::accumulate(
      row.begin(), row.end(), row.size(),
      [this](std::size_t hash, const Value& value) { return mixed(hash, (*this)(value)); });
}

bool SameValue::operator()(const Row& a, const Row& b) const {
  return std::is_eq(order_rows(a, b));
}

}  // namespace annals::graph
