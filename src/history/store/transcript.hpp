// Reads a session's entries in order, with what it replays from another session filled in.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "history/index/derived_terms.hpp"
#include "history/store/sessions.hpp"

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

// A session's entries by position. It holds one block at a time, and fills in no replay.
class Transcript {
 public:
  Transcript(Store& store, SessionId session)
      : store_(&store), blocks_(blocks_of(store, session)) {}

  [[nodiscard]] std::int64_t size() const;
  // Valid until the next call.
  [[nodiscard]] const Entry& at(std::int64_t position);
  // These read no text.
  [[nodiscard]] std::int64_t seq_at(std::int64_t position) const;
  [[nodiscard]] EventKind kind_at(std::int64_t position) const;
  // The position of the last prompt before it.
  [[nodiscard]] std::optional<std::int64_t> prompt_before(std::int64_t position) const;
  // The event, also if it is a replay.
  [[nodiscard]] Event whole_at(std::int64_t position);

 private:
  [[nodiscard]] const BlockHeader& block_at(std::int64_t position) const;

  Store* store_;
  std::vector<BlockHeader> blocks_;
  BlockId loaded_ = 0;
  std::vector<Entry> entries_;
};

struct Findings {
  SessionId session = 0;
  std::vector<std::int64_t> positions;  // Rising.
};

// The entries of the scope that fit the terms, by session: the most recently active first.
[[nodiscard]] std::vector<Findings> find_entries(Store& store, const Scope& scope,
                                                 const DerivedTerms& terms);

}  // namespace annals::history
