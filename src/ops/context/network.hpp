// `annals` starts without libpq and HTTP, and hands what needs them to `annals-network`.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/os/environment.hpp"
#include "base/os/stop.hpp"
#include "db/server.hpp"
#include "graph/storage/backend.hpp"

namespace annals::ops {

struct Download {
  std::string url;
  std::int64_t offset = 0;  // The bytes that the caller has already.
  Environment environment;
  Stop stop;                      // The download then returns, unfinished.
  std::function<void()> restart;  // The bytes that follow are from the file's start after all.
  std::function<void(std::string_view bytes)> receive;
};

// What only the program that links libpq and HTTP can do.
struct Network {
  std::unique_ptr<db::Server> (*connect)(const db::Address& address);
  std::unique_ptr<graph::Backend> (*open_graph)(const db::Address& address,
                                                const std::string& graph);
  void (*download)(const Download& download);
};

// Replaces this process by that program.
[[noreturn]] void hand_over_to_network(std::vector<std::string> words);

}  // namespace annals::ops
