// Random queries on the town, each valid and with one right answer.
#pragma once

#include <cstdint>
#include <string>

namespace annals::testing {

struct GeneratedQuery {
  std::string text;
  bool is_ordered = false;
};

[[nodiscard]] GeneratedQuery generate_query(std::uint64_t seed);

}  // namespace annals::testing
