#include "ops/context/network.hpp"

#include "base/os/process.hpp"

namespace annals::ops {

void hand_over_to_network(std::vector<std::string> words) {
  exec(path_of_helper("annals-network"), std::move(words));
}

}  // namespace annals::ops
