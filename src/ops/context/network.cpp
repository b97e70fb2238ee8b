#include "ops/context/network.hpp"

#include <fmt/core.h>

#include "base/os/process.hpp"

namespace annals::ops {

void hand_over_to_network(std::vector<std::string> words) {
  exec(fmt::format("{}/libexec/annals/annals-network",
                   parent_folder(parent_folder(path_of_this_program()))),
       std::move(words));
}

}  // namespace annals::ops
