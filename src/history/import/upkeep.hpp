// What an import does besides reading logs, so that a store catches up with a newer release, with
// new settings, and with the clock, without being asked.
#pragma once

#include "history/store/store.hpp"

namespace annals::history {

[[nodiscard]] bool upkeep_is_due(Store& store);

// The caller of these is the importer.
void begin_upkeep(Store& store);
// After the logs were read. What `stop` cuts short is still due.
void finish_upkeep(Store& store, const Stop& stop);

}  // namespace annals::history
