// Reports as Markdown tables.
#pragma once

#include <string>

#include "harness/report.hpp"

namespace annals::bench {

[[nodiscard]] std::string summary_of(const Report& report);

// The ratio of each median in `after` to that in `before`. Throws `refused` if either run failed,
// or if their lanes, fixtures, sample counts or machines differ.
[[nodiscard]] std::string comparison_of(const Report& before, const Report& after);

}  // namespace annals::bench
