// Seeded random numbers. The standard distributions differ between libraries, and a fixture must
// be the same everywhere.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

namespace annals::bench {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  std::size_t between(std::size_t low, std::size_t high) { return low + below(high - low + 1); }
  double fraction() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  bool chance(double probability) { return fraction() < probability; }
  // As often as words are used: by Zipf's law, with a flatter head.
  std::size_t rank_below(std::size_t limit) {
    constexpr double head = 2;
    return static_cast<std::size_t>(
               head * std::pow(1 + static_cast<double>(limit) / head, fraction()) - head) %
           limit;
  }
  // Each doubling between the two is as likely as any other.
  std::size_t size_between(double low, double high) {
    return static_cast<std::size_t>(low * std::pow(high / low, fraction()));
  }
  const auto& pick(const auto& items) { return items[below(items.size())]; }
  std::string characters(std::string_view alphabet, std::size_t count) {
    std::string text(count, ' ');
    for (char& c : text) c = pick(alphabet);
    return text;
  }

 private:
  std::mt19937_64 engine_;
};

inline constexpr std::string_view hex_digits = "0123456789abcdef";
inline constexpr std::string_view base62_digits =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

}  // namespace annals::bench
