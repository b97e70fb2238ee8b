// The changes on which the known tests can give no verdict, whether or not they pass.
#pragma once

#include "impact/plan/selector.hpp"

namespace annals::impact {

// Those of `changed` that are code which no test reaches, or data in a project that has no test to
// run; also outside the project's folder. Sorted if `changed` is. `runnable` holds the tests for
// which a runner is known, and `observed` the files that a record shows in use; both are sorted.
[[nodiscard]] std::vector<std::string> unjudged_among(const std::vector<FileId>& changed,
                                                      Selector& selector,
                                                      const std::vector<FileId>& runnable,
                                                      const std::vector<FileId>& observed);

}  // namespace annals::impact
