// After damage, works out again what must stay out of the history, and which workspace is which.
// Each function writes, so call it in a transaction. It returns a line for the report, which is
// empty if nothing had to be done.
#pragma once

#include <string>

#include "db/recovery.hpp"
#include "history/store/store.hpp"

namespace annals::history {

// A session whose log was read, and that is neither stored nor excluded, was forgotten.
[[nodiscard]] std::string restore_forgotten(Store& store, const db::Damage& damage);

// The record of each log says whether some of it was excluded.
[[nodiscard]] std::string restore_exclusions(Store& store, const db::Damage& damage);

// A workspace that has sessions but no row is found again through their folders.
[[nodiscard]] std::string restore_workspaces(Store& store);

}  // namespace annals::history
