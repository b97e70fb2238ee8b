// A brief as text.
#pragma once

#include <string>

#include "answers/brief.hpp"
#include "ops/output/text.hpp"

namespace annals::ops {

// The short parts come first. The plan and the summary follow unindented, as Markdown.
[[nodiscard]] std::string brief_text(const answers::Brief& brief, const std::string& short_id,
                                     const Style& style);

}  // namespace annals::ops
