// `annals` starts without libpq and HTTP, and hands what needs them to `annals-network`.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "db/server.hpp"
#include "graph/storage/backend.hpp"

namespace annals::ops {

// What only the program that links libpq can do.
struct Network {
  std::unique_ptr<db::Server> (*connect)(const db::Address& address);
  std::unique_ptr<graph::Backend> (*open_graph)(const db::Address& address,
                                                const std::string& graph);
};

// Replaces this process by that program.
[[noreturn]] void hand_over_to_network(std::vector<std::string> words);

}  // namespace annals::ops
