#include "redact/randomness.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/text.hpp"

namespace annals::redact {
namespace {

// The surprise, in bits and at most 9, of each letter from a to z after the row's letter.
// Counted in the words of C, C++, Python and JavaScript sources and of agents' logs.
constexpr std::array<std::string_view, 26> letter_surprise = {
    "95449759597343959342667769",  // a
    "37673899459277379447379959",  // b
    "39683993594479289563589979",  // c
    "47751879289587479547589869",  // d
    "47436569799553857334867479",  // e
    "48763499299477389455499959",  // f
    "48892854399564589446488978",  // g
    "29972999399768399564599979",  // h
    "56455559999452369543959796",  // i
    "49691789599999389937369979",  // j
    "47851659399595668836695989",  // k
    "37852789398398379955579949",  // l
    "25872999399658339957599989",  // m
    "48433639496786479833669989",  // n
    "66448669686442549354465899",  // o
    "38763886597378349354599969",  // p
    "87878999999776977579099999",  // q
    "38652769396655379544568959",  // r
    "59582884396677449832497969",  // s
    "39672793299678469345598859",  // t
    "54564669599343749333999899",  // u
    "28791889399978489976799899",  // v
    "29963883299694389348796999",  // w
    "47363698398768729762899769",  // x
    "66564689499443429633985997",  // y
    "38881999398579499959999967",  // z
};

// In half bits, as is all below.
constexpr int random_letter_surprise = 9;

constexpr int pair_randomness(char first, char second) {
  if (!is_alnum(first) || !is_alnum(second)) return 0;
  if (is_digit(first)) return is_digit(second) ? -3 : 2;
  if (is_digit(second)) return 4;
  if (is_lower(first) && is_upper(second)) return 4;
  const auto row = static_cast<std::size_t>(to_lower(first) - 'a');
  const auto column = static_cast<std::size_t>(to_lower(second) - 'a');
  const int spelling = 2 * (letter_surprise[row][column] - '0') - random_letter_surprise;
  // Words stay in lower case far longer than chance does.
  return is_lower(first) ? spelling - 2 : spelling;
}

constexpr auto pair_table = [] {
  std::array<std::array<std::int8_t, 128>, 128> table{};
  for (std::size_t first = '0'; first <= 'z'; ++first) {
    for (std::size_t second = '0'; second <= 'z'; ++second) {
      table[first][second] = static_cast<std::int8_t>(
          pair_randomness(static_cast<char>(first), static_cast<char>(second)));
    }
  }
  return table;
}();

}  // namespace

long randomness(std::string_view text) {
  long sum = 0;
  std::size_t previous = 0;
  for (const char c : text) {
    const std::size_t current = is_ascii(c) ? static_cast<unsigned char>(c) : 0;
    sum += pair_table[previous][current];
    previous = current;
  }
  return sum;
}

}  // namespace annals::redact
