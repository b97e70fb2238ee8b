// The --flags of a command line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace annals {

struct Flag {
  std::string name;
  bool takes_value = false;
};

enum class FlagsEnd : std::uint8_t { at_double_dash, at_first_word };

// Calls `take` with each flag's index and value, and returns the other words. -h is --help and
// -y is --yes. Throws `usage`, with a suggestion for a mistyped flag. Not for use on two threads.
[[nodiscard]] std::vector<std::string> parse_flags(
    std::vector<std::string> words, const std::vector<Flag>& flags, FlagsEnd end,
    const std::function<void(std::size_t, std::string)>& take);

}  // namespace annals
