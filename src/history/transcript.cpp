#include "history/transcript.hpp"

#include "base/error.hpp"

namespace annals::history {
namespace {

class OriginalReader {
 public:
  explicit OriginalReader(Store& store) : store_(&store) {}

  Entry read(Hash key) {
    const std::optional<Place> place = find_original(*store_, key);
    if (!place) throw Error(ErrorCode::damaged, "an event that a fork shares is missing");
    if (!block_.holds(place->session, place->position)) {
      block_ = block_holding(*store_, place->session, place->position);
      entries_ = load_entries(*store_, block_.id);
    }
    return entries_.at(static_cast<std::size_t>(place->position - block_.first_position));
  }

 private:
  Store* store_;
  BlockHeader block_;
  std::vector<Entry> entries_;
};

}  // namespace

std::optional<Place> find_original(Store& store, Hash key) {
  db::Rows row = store.db().query("SELECT session, position FROM originals WHERE key = ?", key);
  return row.next() ? std::optional(Place{row.integer(0), row.integer(1)}) : std::nullopt;
}

void for_each_entry(Store& store, const Session& session, const EntryVisitor& visit,
                    std::int64_t from_seq) {
  OriginalReader originals(store);
  for (const BlockHeader& block : blocks_of(store, session.id)) {
    if (block.seq_at(block.size()) < from_seq) continue;
    std::int64_t seq = block.first_seq;
    for (Entry& entry : load_entries(store, block.id)) {
      if (entry.is_replay) {
        entry = originals.read(entry.event.key);
        entry.is_inherited = true;
      }
      const std::int64_t next_seq = seq + (entry.is_numbered() ? 1 : 0);
      if (seq >= from_seq && !visit(seq, entry)) return;
      seq = next_seq;
    }
  }
}

}  // namespace annals::history
