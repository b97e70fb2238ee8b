// Reads a session's entries in order, with what it replays from another session filled in.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "history/sessions.hpp"

namespace annals::history {

struct Place {
  SessionId session = 0;
  std::int64_t position = 0;
};

// Where the event with this key is stored whole.
[[nodiscard]] std::optional<Place> find_original(Store& store, Hash key);

// A model call gets the seq of the event after it. Returns whether to go on.
using EntryVisitor = std::function<bool(std::int64_t seq, Entry& entry)>;

// Holds one block at a time, and reads none that ends before `from_seq`.
void for_each_entry(Store& store, const Session& session, const EntryVisitor& visit,
                    std::int64_t from_seq = 0);

}  // namespace annals::history
