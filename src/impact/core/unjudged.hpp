// The changes on which JavaScript and Python tests can give no verdict, whether or not they pass.
#pragma once

#include "impact/core/project.hpp"

namespace annals::impact {

struct TestReach {
  std::vector<FileId> runnable;  // The tests for which a runner is known.
  std::vector<bool> is_reached;  // By file: one of them refers to it.
  std::vector<bool> is_input;    // By file: impact.inputs declares it for one of them.
};

// Those of `changed` that are code which no test reaches, or data in a project that has no test to
// run; also outside the project's folder. Sorted if `changed` is.
[[nodiscard]] std::vector<std::string> unjudged_among(const std::vector<FileId>& changed,
                                                      const Project& project,
                                                      const TestReach& reach);

}  // namespace annals::impact
