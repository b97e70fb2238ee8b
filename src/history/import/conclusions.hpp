// What Annals concludes from events, as opposed to what their logs state: a session's title, and
// whether a call only runs Annals, which keeps it and its result out of searches.
//
// Conclusions are drawn at import, and again from the stored events when their version changes.
#pragma once

#include "history/store/store.hpp"

namespace annals::history {

// Raise it with any change to what OpenCalls::pair() or improve_title() concludes.
inline constexpr std::uint64_t conclusions_version = 1;

[[nodiscard]] bool conclusions_are_outdated(Store& store);
// In steps that each commit, until `stop`. The caller is the importer.
void conclude_again(Store& store, const Stop& stop);

}  // namespace annals::history
