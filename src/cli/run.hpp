// The command-line door: parse a request, call one operation, render its result.
#pragma once

#include <span>

#include "api/context.hpp"
#include "base/environment.hpp"

namespace annals::cli {

// Another door, which takes over the standard streams. It is given the environment and the network.
struct Server {
  std::string_view operation;
  int (*serve)(const api::Arguments& arguments, const api::Caller& program);
};

// Returns the exit status.
int run(std::span<char*> words, const Environment& environment, std::span<const Server> servers,
        const api::Network* network = nullptr);

}  // namespace annals::cli
