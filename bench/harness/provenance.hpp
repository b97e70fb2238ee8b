// What a receipt says of the code and the machine.
#pragma once

#include <string>

#include "harness/report.hpp"

namespace annals::bench {

// The commit, whether the tree was dirty, and the compiler. `scratch` is a folder to work in.
[[nodiscard]] Properties describe_source(const std::string& scratch);
[[nodiscard]] Properties describe_machine();
[[nodiscard]] std::string hash_of_file(const std::string& path);

}  // namespace annals::bench
