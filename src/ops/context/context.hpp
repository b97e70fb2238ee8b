// What one request runs with. Nothing is read or opened until a handler asks for it.
#pragma once

#include "ops/context/caller.hpp"
#include "ops/context/importer.hpp"
#include "ops/context/stores.hpp"
#include "ops/core/common_arguments.hpp"

namespace annals::ops {

// For one thread. It cannot be moved, because its parts point at each other.
struct Context {
  // Throws `usage` for common arguments that make no sense.
  Context(Client client, CommonArguments options)
      : caller(std::move(client), std::move(options)),
        stores(caller, [this] { importer.import_newest(); }),
        importer(caller, stores) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  Caller caller;      // Who asks, from where, and under which settings.
  Stores stores;      // The history and the board, here or on a team's server.
  Importer importer;  // How much of the agents' logs is read first.
};

}  // namespace annals::ops
