// Where a session's blocks are. A position counts a session's entries from 0; a seq numbers its
// events, which are the entries other than model calls, from 1.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/os/stop.hpp"
#include "history/store/block.hpp"
#include "history/store/store.hpp"

namespace annals::history {

using SessionId = std::int64_t;
using BlockId = std::int64_t;

struct BlockHeader {
  BlockId id = 0;
  SessionId session = 0;
  std::int64_t first_position = 0;
  std::int64_t first_seq = 0;
  std::string meta;

  [[nodiscard]] std::size_t size() const { return meta.size() / EntryMeta::stored_bytes; }
  [[nodiscard]] bool holds(SessionId of, std::int64_t position) const {
    return of == session && position >= first_position &&
           position < first_position + static_cast<std::int64_t>(size());
  }
  // Of the first event at or after `slot`.
  [[nodiscard]] std::int64_t seq_at(std::size_t slot) const;
};

// Those that exist, in no order.
[[nodiscard]] std::vector<BlockHeader> find_blocks(Store& store, const std::vector<BlockId>& ids);
// Throws `damaged` if there is none, as do load_body() and load_entries().
[[nodiscard]] BlockHeader block_holding(Store& store, SessionId session, std::int64_t position);
// In the session's order.
[[nodiscard]] std::vector<BlockHeader> blocks_of(Store& store, SessionId session);
[[nodiscard]] std::map<SessionId, std::vector<BlockHeader>> blocks_of_each(
    Store& store, const std::vector<SessionId>& sessions);
[[nodiscard]] std::string load_body(Store& store, BlockId id);
[[nodiscard]] std::vector<Entry> load_entries(Store& store, BlockId id);

// Gives the block an id if it has none. Save its steps and its filter in the same transaction.
void save_block(Store& store, BlockHeader& header, const PackedBlock& packed);
// Its steps and its filter.
void save_summaries(Store& store, BlockId id, std::span<const Entry> entries);

// Gets the block's index in the list, and the thread's number, which is below core_count().
// Returns whether more blocks are wanted.
using BlockVisitor =
    std::function<bool(std::size_t index, const UnpackedBlock&, std::size_t thread)>;

// Unpacks and visits blocks on all cores, starting them in order until `stop`. Returns how many
// were started; all of those have been visited.
std::size_t visit_blocks(Store& store, const std::vector<BlockId>& ids, const Stop& stop,
                         const BlockVisitor& visit);

}  // namespace annals::history
