// Checks of the store itself.
#pragma once

#include <cstdint>

#include "history/store/store.hpp"

namespace annals::history {

// Reads every block and the word index. Throws `damaged` unless they are sound.
void verify_contents(Store& store);

[[nodiscard]] std::int64_t size_on_disk(Store& store);

}  // namespace annals::history
