// A search's snippet as text.
#pragma once

#include "ops/output/text.hpp"
#include "search/search.hpp"

namespace annals::ops {

// Indented, highlighted, and wrapped to the terminal.
[[nodiscard]] std::string snippet_lines(const search::Snippet& snippet, const Style& style);

}  // namespace annals::ops
