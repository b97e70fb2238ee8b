// The stores' connection to PostgreSQL.
#pragma once

#include "db/server.hpp"

namespace annals::postgres {

[[nodiscard]] std::unique_ptr<db::Server> connect(const db::Address& address);

}  // namespace annals::postgres
