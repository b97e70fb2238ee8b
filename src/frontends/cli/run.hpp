// The command-line frontend: parse a request, call one operation, render its result.
#pragma once

#include <span>

#include "base/os/environment.hpp"
#include "ops/context/context.hpp"

namespace annals::cli {

// Another frontend, which takes over the standard streams. It is given the environment and the
// network.
struct Server {
  std::string_view operation;
  int (*serve)(const ops::RawArguments& arguments, const ops::Client& program);
};

// Returns the exit status.
int run(std::span<char*> words, const Environment& environment, std::span<const Server> servers,
        const ops::Network* network = nullptr);

}  // namespace annals::cli
