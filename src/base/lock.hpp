// A lock between processes, which the system releases if its holder dies.
#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"
#include "base/stop.hpp"

namespace annals {

// The lock is held while the file is open. Empty if `stop` came first; it is always tried once.
[[nodiscard]] std::optional<File> take_lock(const std::string& path, const Stop& stop);

}  // namespace annals
