// Reads a file of an older format that cannot be migrated, as on a full disk.
#pragma once

#include <memory>
#include <string>

#include "db/connection.hpp"
#include "db/database.hpp"

namespace annals::db {

// The tables that the missing migrations name are copied into memory and migrated there. All others
// are read from the file. Nothing can be written through the connection.
[[nodiscard]] std::unique_ptr<Connection> open_migrated_view(const std::string& path,
                                                             const Schema& schema);

}  // namespace annals::db
