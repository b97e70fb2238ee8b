// A graph on a PostgreSQL server, in a schema of its own.
#pragma once

#include "graph/backend.hpp"

namespace annals::postgres {

// `url` is anything that libpq takes. No message holds a password.
[[nodiscard]] std::unique_ptr<graph::Backend> open_graph(const std::string& url,
                                                         const std::string& name);

}  // namespace annals::postgres
