// Measures, cuts and wraps text by the cells that it takes on a terminal. The text must be safe
// already; the colours and links that a Style added to it take no room.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "ops/output/text.hpp"

namespace annals::ops {

// A Chinese character or an emoji takes two cells, and a combining mark none.
[[nodiscard]] std::size_t display_width(std::string_view text);

// Of one line without colours. It ends in "…" if it was cut.
[[nodiscard]] std::string cut_to_width(std::string_view text, std::size_t width);

// `margin`, one line of `text`, and a newline. On a terminal the text is broken at spaces, or
// inside a word that no line can hold, and goes on below its own start.
[[nodiscard]] std::string wrapped(std::string_view margin, std::string_view text,
                                  const Style& style);

}  // namespace annals::ops
