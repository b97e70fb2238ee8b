#include "snb_lane/vocabulary.hpp"

#include <array>

namespace annals::bench {

std::string invented_name(std::size_t number) {
  constexpr std::string_view consonants = "bdfgklmnprstvz";
  constexpr std::string_view vowels = "aeiou";
  constexpr std::size_t syllables = consonants.size() * vowels.size();
  std::string name;
  for (std::size_t left = number + syllables; left > 0; left /= syllables) {
    name += consonants[left % consonants.size()];
    name += vowels[left % syllables / consonants.size()];
  }
  name.front() = static_cast<char>(name.front() - 'a' + 'A');
  return name;
}

std::string first_name(std::size_t number) { return number == 8 ? "Jose" : invented_name(number); }

std::string place_name(std::size_t place) {
  constexpr std::array<const char*, continent_count> continents{
      "Asia", "Europe", "Africa", "South_America", "North_America", "Australia"};
  if (place >= first_continent) return continents.at(place - first_continent);
  return place == 0 ? "India" : invented_name(place);
}

std::string tag_name(std::size_t tag) {
  return tag == famous_tag ? "Napoleon" : invented_name(tag) + "_" + invented_name(tag % 997);
}

std::string_view type_of_place(std::size_t place) {
  if (place < country_count) return "country";
  return place < first_continent ? "city" : "continent";
}

std::size_t place_around(std::size_t place) {
  return place < country_count ? first_continent + place % continent_count : place % country_count;
}

}  // namespace annals::bench
