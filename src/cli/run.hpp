// The command-line door: parse a request, call one operation, render its result.
#pragma once

#include <span>

#include "api/context.hpp"
#include "base/environment.hpp"

namespace annals::cli {

// Another door, which takes over the standard streams.
struct Server {
  std::string_view operation;
  int (*serve)(const api::Arguments& arguments, const Environment& environment);
};

// Returns the exit status.
int run(std::span<char*> words, const Environment& environment, std::span<const Server> servers,
        api::OpenServer open_server = nullptr);

}  // namespace annals::cli
