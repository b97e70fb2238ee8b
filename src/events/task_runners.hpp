// The programs that run a project's own tasks, and so start other tools.
#pragma once

#include <string_view>

#include "base/text.hpp"

namespace annals {

// With no task named, these build.
[[nodiscard]] inline bool is_build_system(std::string_view program) {
  return is_one_of(program,
                   {"make", "gmake", "ninja", "cmake", "mvn", "gradle", "sbt", "xcodebuild"});
}

[[nodiscard]] inline bool is_task_runner(std::string_view program) {
  return is_one_of(program, {"npm", "pnpm", "yarn", "bun", "just", "task", "mise", "rake", "turbo",
                             "nx", "composer", "poe"});
}

[[nodiscard]] inline bool is_jvm_build(std::string_view tool) {
  return is_one_of(tool, {"mvn", "gradle", "sbt"});
}

}  // namespace annals
