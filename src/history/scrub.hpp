// Removing text from the store's bytes, in steps that survive a crash.
#pragma once

#include "history/store/store.hpp"

namespace annals::history {

// Call it in the transaction that deletes the text. It rebuilds the word index, where a removal
// would list the word once more.
void mark_for_scrub(Store& store);

[[nodiscard]] bool scrub_is_due(Store& store);

// How long a command that was asked to remove text waits for those who are still reading it.
inline constexpr std::int64_t readers_patience_ms = 3000;

// A reader holds the state that it began with, so the old bytes stay until the last such reader
// ends. Then this returns false, and the next import tries again. The caller is the importer.
bool finish_scrub(Store& store, std::int64_t patience_ms);

}  // namespace annals::history
