#include "history/import/ownership.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>

namespace annals::history {
namespace {

// Files made this close together were copied, and their ages say nothing.
constexpr std::int64_t copied_together_ms = second_ms;

// The writer holds one block open, so it serves one side for this many events and then the other.
constexpr std::size_t transfers_a_turn = 256;

struct Transfer {
  Hash key = 0;
  Place from;
  Place to;
};

// In the order of the events where they are now.
std::vector<Transfer> transfers_due(Store& store, EntryWriter& writer,
                                    const std::set<SessionId>& sessions) {
  Time earliest = std::numeric_limits<Time>::max();
  Time latest = 0;
  for (const SessionId id : sessions) {
    earliest = std::min(earliest, writer.session(id).info.created);
    latest = std::max(latest, writer.session(id).info.created);
  }
  std::map<Hash, Transfer> by_key;
  for (db::Rows rows = store.db().query(
           "SELECT key, o.session, o.position, r.session, r.position "
           "FROM replays r CROSS JOIN originals o USING (key) "
           "WHERE r.session IN (SELECT id FROM sessions WHERE created BETWEEN ? AND ?)",
           earliest - copied_together_ms, latest + copied_together_ms);
       rows.next();) {
    const Transfer claim{.key = rows.hash(0),
                         .from = {rows.integer(1), rows.integer(2)},
                         .to = {rows.integer(3), rows.integer(4)}};
    if (!sessions.contains(claim.from.session) && !sessions.contains(claim.to.session)) continue;
    const auto rival = by_key.find(claim.key);
    const Place& best = rival != by_key.end() ? rival->second.to : claim.from;
    if (came_first(writer.session(claim.to.session), writer.session(best.session)))
      by_key[claim.key] = claim;
  }
  std::vector<Transfer> transfers;
  transfers.reserve(by_key.size());
  for (const auto& [key, transfer] : by_key) transfers.push_back(transfer);
  std::ranges::sort(transfers, {}, [](const Transfer& transfer) {
    return std::pair(transfer.from.session, transfer.from.position);
  });
  return transfers;
}

void carry_out(Store& store, EntryWriter& writer, std::span<const Transfer> transfers) {
  std::vector<Entry> entries;
  for (const Transfer& transfer : transfers) {
    entries.push_back(writer.read(transfer.from));
    writer.replace(transfer.from, entries.back().as_replay());
  }
  for (std::size_t at = 0; at < transfers.size(); ++at) {
    const auto& [key, from, to] = transfers[at];
    hand_over(store, writer, writer.session(from.session), std::move(entries[at]), to);
    store.db().execute("INSERT INTO replays VALUES (?, ?, ?)", key, from.session, from.position);
  }
}

}  // namespace

bool came_first(const Session& one, const Session& other) {
  if (other.info.parent == one.info.id) return true;
  if (one.info.parent == other.info.id) return false;
  if (one.info.is_subagent != other.info.is_subagent) return other.info.is_subagent;
  if (std::abs(one.info.created - other.info.created) >= copied_together_ms)
    return one.info.created < other.info.created;
  // A fork goes on after what it replays. The rest only makes the choice the same each time.
  return std::tie(one.ended, one.info.created, one.info.id) <
         std::tie(other.ended, other.info.created, other.info.id);
}

void hand_over(Store& store, EntryWriter& writer, const Session& giver, Entry entry, Place heir) {
  db::Database& db = store.db();
  const Hash key = entry.event.key;
  writer.replace(heir, std::move(entry));
  db.execute("DELETE FROM replays WHERE key = ? AND session = ?", key, heir.session);
  db.execute("INSERT OR REPLACE INTO originals VALUES (?, ?, ?)", key, heir.session, heir.position);

  Session& owner = writer.session(heir.session);
  if (owner.rules != 0 && owner.rules == giver.rules) return;
  owner.rules = 0;
  const bool has_moved = owner.workspace != giver.workspace;
  db.execute(
      "INSERT INTO redaction_queue VALUES (?1, ?2) "
      "ON CONFLICT DO UPDATE SET has_moved = max(has_moved, ?2)",
      owner.id, has_moved);
}

void settle_ownership(Store& store, EntryWriter& writer, const std::set<SessionId>& sessions) {
  if (sessions.empty()) return;
  const std::vector<Transfer> transfers = transfers_due(store, writer, sessions);
  for (std::size_t done = 0; done < transfers.size(); done += transfers_a_turn) {
    const std::size_t count = std::min(transfers_a_turn, transfers.size() - done);
    carry_out(store, writer, std::span(transfers).subspan(done, count));
  }
}

}  // namespace annals::history
