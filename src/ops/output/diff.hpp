// The lines that differ between two texts, for a person to read.
#pragma once

#include <string_view>
#include <vector>

namespace annals::ops {

struct DiffLine {
  enum class Kind : char { kept = ' ', removed = '-', added = '+', gap = '~' };

  Kind kind = Kind::kept;
  std::string_view text;  // In one of the two texts; empty for a gap.
};

// The changed lines and their nearest neighbours. A gap stands for the lines between two changes.
[[nodiscard]] std::vector<DiffLine> diff_of(std::string_view before, std::string_view after);

}  // namespace annals::ops
