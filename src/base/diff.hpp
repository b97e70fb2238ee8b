// The lines that differ between two texts.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace annals {

struct DiffLine {
  enum class Kind : char { kept = ' ', removed = '-', added = '+', gap = '~' };

  Kind kind = Kind::kept;
  std::string_view text;  // In one of the two texts; empty for a gap.
};

// Every line of both. A very long stretch in which no line is unique may count as replaced.
[[nodiscard]] std::vector<DiffLine> aligned_lines(std::span<const std::string_view> before,
                                                  std::span<const std::string_view> after);

// The changed lines and their nearest neighbours. A gap stands for the lines between two changes.
[[nodiscard]] std::vector<DiffLine> diff_of(std::string_view before, std::string_view after);

}  // namespace annals
