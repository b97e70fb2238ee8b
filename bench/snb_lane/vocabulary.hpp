// The names in a generated network. Most are invented; a few real ones give queries something to
// ask for by name.
#pragma once

#include <cstddef>
#include <string>

namespace annals::bench {

// Places are numbered in this order.
inline constexpr std::size_t country_count = 111;
inline constexpr std::size_t city_count = 1343;
inline constexpr std::size_t continent_count = 6;
inline constexpr std::size_t first_continent = country_count + city_count;
inline constexpr std::size_t place_count = first_continent + continent_count;

// No two numbers get one name.
[[nodiscard]] std::string invented_name(std::size_t number);

// In each of these, a lower number is used more often.
[[nodiscard]] std::string first_name(std::size_t number);
[[nodiscard]] std::string place_name(std::size_t place);
[[nodiscard]] std::string tag_name(std::size_t tag);

[[nodiscard]] std::string_view type_of_place(std::size_t place);
// The country of a city, or the continent of a country.
[[nodiscard]] std::size_t place_around(std::size_t place);

// It is also mentioned in some messages.
inline constexpr std::size_t famous_tag = 10;

}  // namespace annals::bench
