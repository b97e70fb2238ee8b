// The rest of the schema, which the short reads do not use: tags, organisations, members and likes.
#pragma once

#include <map>

#include "snb_lane/network.hpp"

namespace annals::bench {

// By a parameter's name: a value, as JSON, that selects something in a generated network.
using StandIns = std::map<std::string, std::string, std::less<>>;

// Adds those files to a generated network.
[[nodiscard]] StandIns complete_network(Network& network);

}  // namespace annals::bench
