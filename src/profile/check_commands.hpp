// The checks in a command line, each as a command that could be typed again.
#pragma once

#include "events/checks.hpp"

namespace annals::profile {

struct CheckCommand {
  // Without pipes and redirections, but with the `cd` that it needs. Empty if it is of no use
  // another time: it picks tests by name, or needs a variable, a secret or another project.
  std::string text;
  Check check;
};

// `root` is the project's folder.
[[nodiscard]] std::vector<CheckCommand> check_commands_in(std::string_view line,
                                                          const std::string& root);

// Relative to `root` if it is within it, and otherwise as it is.
[[nodiscard]] std::string path_from(const std::string& root, const std::string& path);

}  // namespace annals::profile
