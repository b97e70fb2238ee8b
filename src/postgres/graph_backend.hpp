// A graph on a PostgreSQL server, in a schema of its own.
#pragma once

#include "db/server.hpp"
#include "graph/storage/backend.hpp"

namespace annals::postgres {

// No message holds a password.
[[nodiscard]] std::unique_ptr<graph::Backend> open_graph(const db::Address& address,
                                                         const std::string& name);

}  // namespace annals::postgres
