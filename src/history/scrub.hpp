// Removes deleted text from the store's files, in steps that survive a crash: rebuild the word
// index, clear the caches and VACUUM, then empty the WAL. The setting "scrub" records the next
// step.
#pragma once

#include "history/store/store.hpp"

namespace annals::history {

// Call it in the transaction that deletes the text. It rebuilds the word index, because the index
// records a removal by listing the term again.
void mark_for_scrub(Store& store);

[[nodiscard]] bool scrub_is_due(Store& store);

// How long a command that was asked to remove text waits for those who are still reading it.
inline constexpr std::int64_t readers_patience_ms = 3000;

// A reader keeps its snapshot, so the old bytes stay until the last such reader ends. If that takes
// too long this returns false, and the next import tries again. Hold the import lock.
bool finish_scrub(Store& store, std::int64_t patience_ms);

}  // namespace annals::history
