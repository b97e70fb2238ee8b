// Which of the sessions that share an event stores it whole. The others hold a stub.
#pragma once

#include <set>

#include "history/store/entry_writer.hpp"

namespace annals::history {

// Whether `one` had the events that it shares with `other` first. A fork need not name its parent.
[[nodiscard]] bool came_first(const Session& one, const Session& other);

// Stores `entry` whole at `heir`, in place of its stub. The text has met only the redaction rules
// of `giver`, so an heir with other rules is marked to be redacted again. Call it in a transaction.
void hand_over(Store& store, EntryWriter& writer, const Session& giver, Entry entry, Place heir);

// came_first() may go by when a session ends, which is not known while its log is partly read. This
// judges again what these sessions share, once they are whole. Call it in a transaction.
void settle_ownership(Store& store, EntryWriter& writer, const std::set<SessionId>& sessions);

}  // namespace annals::history
