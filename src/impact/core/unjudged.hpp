// The changes on which JavaScript and Python tests can give no verdict, whether or not they pass.
#pragma once

#include "impact/core/project.hpp"

namespace annals::impact {

struct TestReach {
  std::vector<FileId> runnable;  // The tests for which a runner is known.
  std::vector<bool> is_reached;  // By file: one of them refers to it.
  std::vector<bool> is_input;    // By file: impact.inputs declares it for one of them.
};

// Those of `changed` that are code of another language, build files, or part of a project that has
// no test to run. Sorted if `changed` is.
[[nodiscard]] std::vector<std::string> unjudged_among(const std::vector<FileId>& changed,
                                                      const Project& project,
                                                      const TestReach& reach);

// Documentation, pictures, notes and the like.
[[nodiscard]] bool needs_no_test(std::string_view path);

// Whether it is the source or a build file of a language with tools of its own, such as Go.
[[nodiscard]] bool is_foreign(std::string_view path);

}  // namespace annals::impact
