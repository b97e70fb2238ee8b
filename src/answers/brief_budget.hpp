// Shortens a brief until it fits a budget.
#pragma once

#include <cstddef>
#include <functional>

#include "answers/brief.hpp"

namespace annals::answers {

using BriefMeasure = std::function<std::size_t(const Brief&)>;

// The fullest version of `brief` whose size is at most `budget`, or else the shortest there is.
// Zero is no limit. All parts shrink together, and the plan and the summary get the largest shares.
[[nodiscard]] Brief fit_brief(const Brief& brief, std::size_t budget, const BriefMeasure& size_of);

}  // namespace annals::answers
