// Work on all cores.
#pragma once

#include <cstddef>
#include <functional>

namespace annals {

// The cores that this process may use.
[[nodiscard]] std::size_t core_count();

// Runs `work` on `threads` threads at once, this one included, passing each its number; this
// thread's is 0. Returns when all have, and then rethrows the first exception of any.
void run_on_threads(std::size_t threads, const std::function<void(std::size_t)>& work);

}  // namespace annals
