// Runs the user's git on a repository that is not trusted.
#pragma once

#include <string>
#include <vector>

#include "base/os/environment.hpp"
#include "base/os/stop.hpp"

namespace annals {

// The NUL-separated records that the command prints. Throws if it fails or is stopped.
[[nodiscard]] std::vector<std::string> git_records(const std::string& checkout,
                                                   std::vector<std::string> arguments,
                                                   const Environment& environment,
                                                   const Stop& stop = {});

}  // namespace annals
