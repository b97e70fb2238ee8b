// Checks of the store itself.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/store.hpp"

namespace annals::history {

// Reads every page and every block. Empty if all is sound.
[[nodiscard]] std::vector<std::string> find_damage(Store& store);

[[nodiscard]] std::int64_t size_on_disk(Store& store);

}  // namespace annals::history
