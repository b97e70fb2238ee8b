// Removing text from the store's bytes, in steps that survive a crash.
#pragma once

#include "history/store.hpp"

namespace annals::history {

// Call it in the transaction that deletes the text. It rebuilds the word index, where a removal
// would list the word once more.
void mark_for_scrub(Store& store);

// A marked scrub, or a word index made by another tokenizer.
[[nodiscard]] bool upkeep_is_due(Store& store);
// The caller is the importer.
void finish_upkeep(Store& store);

}  // namespace annals::history
