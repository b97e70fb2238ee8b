#include "history/store/transcript.hpp"

#include <algorithm>
#include <map>
#include "base/error.hpp"
#include "history/index/word_index.hpp"
#include "hosts/flat_calls.hpp"

namespace annals::history {
namespace {

// Finds the whole event for a replay. It keeps the last block, as replays come in runs.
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
      hosts::recover_structure(session.info.host, entry.event);
      const std::int64_t next_seq = seq + (entry.is_numbered() ? 1 : 0);
      if (seq >= from_seq && !visit(seq, entry)) return;
      seq = next_seq;
    }
  }
}

std::int64_t Transcript::size() const {
  return blocks_.empty()
             ? 0
             : blocks_.back().first_position + static_cast<std::int64_t>(blocks_.back().size());
}

const BlockHeader& Transcript::block_at(std::int64_t position) const {
  if (position < 0 || position >= size())
    throw Error(ErrorCode::damaged, "a stored event is missing");
  return *std::prev(std::ranges::upper_bound(blocks_, position, {}, &BlockHeader::first_position));
}

const Entry& Transcript::at(std::int64_t position) {
  const BlockHeader& block = block_at(position);
  if (loaded_ != block.id) entries_ = load_entries(*store_, block.id);
  loaded_ = block.id;
  return entries_.at(static_cast<std::size_t>(position - block.first_position));
}

std::int64_t Transcript::seq_at(std::int64_t position) const {
  const BlockHeader& block = block_at(position);
  return block.seq_at(static_cast<std::size_t>(position - block.first_position));
}

EventKind Transcript::kind_at(std::int64_t position) const {
  const BlockHeader& block = block_at(position);
  return EntryMeta::at(block.meta, static_cast<std::size_t>(position - block.first_position)).kind;
}

std::optional<std::int64_t> Transcript::prompt_before(std::int64_t position) const {
  while (--position >= 0) {
    if (kind_at(position) == EventKind::prompt) return position;
  }
  return std::nullopt;
}

Event Transcript::whole_at(std::int64_t position) {
  const Entry& entry = at(position);
  return entry.is_replay ? OriginalReader(*store_).read(entry.event.key).event : entry.event;
}

// An entry must have at least one term of every group: a union within groups, then an intersection.
std::vector<Findings> find_entries(Store& store, const Scope& scope, const DerivedTerms& terms) {
  std::vector<Posting> entries = postings_of_any(store, terms.front());
  for (const std::vector<Term>& group : std::span(terms).subspan(1)) {
    if (entries.empty()) break;
    std::vector<Posting> both;
    std::ranges::set_intersection(entries, postings_of_any(store, group), std::back_inserter(both),
                                  {}, &Posting::entry, &Posting::entry);
    entries = std::move(both);
  }
  std::map<SessionId, std::vector<std::int64_t>> by_session;
  for (const BlockHeader& block : find_blocks(store, blocks_listed_in(entries))) {
    for (const Posting& posting : std::ranges::equal_range(
             entries, block.id, {}, [](const Posting& one) { return block_of(one.entry); }))
      by_session[block.session].push_back(block.first_position +
                                          static_cast<std::int64_t>(slot_of(posting.entry)));
  }
  std::vector<SessionId> sessions;
  sessions.reserve(by_session.size());
  for (auto& [session, positions] : by_session) {
    std::ranges::sort(positions);
    sessions.push_back(session);
  }
  std::vector<Findings> found;
  std::map<SessionId, std::pair<Time, Hash>> order;
  store.db().for_each_with(
      "SELECT id, ended, key FROM sessions WHERE " + scope.condition() + " AND id", sessions,
      [&](const db::Rows& row) {
        order[row.integer(0)] = {row.integer(1), row.hash(2)};
        found.push_back({row.integer(0), std::move(by_session[row.integer(0)])});
      });
  std::ranges::sort(found, std::greater(), [&](const Findings& one) { return order[one.session]; });
  return found;
}

}  // namespace annals::history
