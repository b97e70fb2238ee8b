// A lock between processes, which the system releases if its holder dies.
#pragma once

#include <optional>
#include <string>

#include "base/os/files.hpp"
#include "base/os/stop.hpp"

namespace annals {

// The lock is held while the file is open. Empty if `stop` came first; it is always tried once.
[[nodiscard]] std::optional<File> take_lock(const std::string& path, const Stop& stop);

}  // namespace annals
