// The command-line frontend: parse a request, call one operation, render its result.
#pragma once

#include <span>

#include "api/context.hpp"
#include "base/os/environment.hpp"

namespace annals::cli {

// Another frontend, which takes over the standard streams. It is given the environment and the
// network.
struct Server {
  std::string_view operation;
  int (*serve)(const api::Arguments& arguments, const api::Caller& program);
};

// Returns the exit status.
int run(std::span<char*> words, const Environment& environment, std::span<const Server> servers,
        const api::Network* network = nullptr);

}  // namespace annals::cli
