// Markdown on a terminal: every character stays, and colour shows the structure.
#pragma once

#include <string>
#include <string_view>

#include "ops/output/text.hpp"

namespace annals::ops {

// Of stored text. The first line starts with `margin`, and the others with as many spaces.
[[nodiscard]] std::string prose_lines(std::string_view margin, std::string_view markdown,
                                      const Style& style);

}  // namespace annals::ops
