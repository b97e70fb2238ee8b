#include "history/import/rereading.hpp"

#include <algorithm>
#include <set>

#include "events/titles.hpp"
#include "history/import/deduplicator.hpp"
#include "history/import/ownership.hpp"
#include "history/redaction.hpp"
#include "history/scrub.hpp"

namespace annals::history {
namespace {

// A rule that is gone may have replaced something, which must not come back.
bool keeps_more_secret(const Entry& stored, const Entry& read) {
  return markers_in(stored.event) > markers_in(read.event);
}

// Positions in a session.
using Positions = std::vector<std::size_t>;

struct Order {
  Positions positions;                        // Of the entries that stay, as they should stand.
  std::map<std::size_t, std::size_t> former;  // For an entry with a new key, the one it replaces.
};

// Finds the places of the appended entries among the earlier ones, which keep their order.
class Aligner {
 public:
  // `logged` lists the entries that the log gave, in its order.
  Aligner(const std::vector<Entry>& entries, std::size_t earlier, const Positions& logged)
      : entries_(&entries), earlier_(earlier), inserted_before_(entries.size() + 1) {
    const std::set<std::size_t> is_logged(logged.begin(), logged.end());
    for (std::size_t position = 0; position < earlier; ++position) {
      if (!is_logged.contains(position)) unmatched_.emplace(entries[position].event.time, position);
    }
    Positions run;  // Of appended entries since the last earlier one.
    std::size_t gap_begin = 0;
    for (const std::size_t position : logged) {
      if (position >= earlier) {
        run.push_back(position);
      } else if (position >= gap_begin) {
        place(std::exchange(run, {}), gap_begin, position);
        gap_begin = position + 1;
      }
    }
    place(run, gap_begin, earlier);
  }

  [[nodiscard]] Order order() const {
    Order order{.former = former_};
    for (std::size_t position = 0; position <= entries_->size(); ++position) {
      const Positions& inserted = inserted_before_[position];
      order.positions.insert(order.positions.end(), inserted.begin(), inserted.end());
      if (position < entries_->size() && !displaced_.contains(position))
        order.positions.push_back(position);
    }
    return order;
  }

 private:
  // The run lies between two entries that both readings have.
  void place(const Positions& run, std::size_t gap_begin, std::size_t gap_end) {
    for (const std::size_t position : run) {
      const Entry& entry = (*entries_)[position];
      std::size_t before = gap_begin;
      if (const auto former = take_former(entry, gap_begin, gap_end)) {
        former_[position] = before = *former;
        displaced_.insert(*former);
        gap_begin = *former + 1;
      } else {
        // After what the log has lost from before it.
        while (before < gap_end && (*entries_)[before].event.time < entry.event.time) ++before;
        gap_begin = before;
      }
      inserted_before_[std::min(before, earlier_)].push_back(position);
      displaced_.insert(position);
    }
  }

  std::optional<std::size_t> take_former(const Entry& entry, std::size_t begin, std::size_t end) {
    const Time time = entry.event.time;
    for (auto next = unmatched_.lower_bound({time, begin});
         next != unmatched_.end() && *next < std::pair(time, end); ++next) {
      const std::size_t position = next->second;
      if (!may_become((*entries_)[position].event.kind, entry.event.kind)) continue;
      unmatched_.erase(next);
      return position;
    }
    return std::nullopt;
  }

  // Readers learn who really wrote a message, but never take a call for a result.
  static bool may_become(EventKind before, EventKind after) {
    const auto is_message = [](EventKind kind) {
      return kind == EventKind::prompt || kind == EventKind::notice || kind == EventKind::reply;
    };
    return before == after || (is_message(before) && is_message(after));
  }

  const std::vector<Entry>* entries_;
  std::size_t earlier_;
  std::set<std::pair<Time, std::size_t>> unmatched_;  // Earlier entries that the log did not give.
  std::vector<Positions> inserted_before_;
  std::set<std::size_t> displaced_;
  std::map<std::size_t, std::size_t> former_;
};

// Stored entries that the log no longer gives, though their record must still be in it: the log
// gives a twin of them or, if its host only appends, anything of the same moment.
std::set<std::size_t> misread_among(const Positions& kept, const std::vector<Entry>& entries,
                                    const Positions& logged, const hosts::Host& host) {
  const auto trace_of = [&host](const Entry& entry) {
    const Event& event = entry.event;
    const Hash moment = hash_number(event.time, 0);
    if (host.only_appends) return moment;
    return hash_text(event.text, hash_number(event.tokens.total(),
                                             hash_number(static_cast<Hash>(event.kind), moment)));
  };
  std::set<Hash> traces;
  for (const std::size_t position : logged) traces.insert(trace_of(entries[position]));
  const std::set<std::size_t> is_logged(logged.begin(), logged.end());
  std::set<std::size_t> misread;
  for (const std::size_t position : kept) {
    const Entry& entry = entries[position];
    if (!is_logged.contains(position) && entry.event.time != 0 && traces.contains(trace_of(entry)))
      misread.insert(position);
  }
  return misread;
}

// A fork that shares the event, and whose own log may be gone, becomes its owner.
void release_key(Store& store, EntryWriter& writer, const Session& session, const Entry& entry) {
  db::Database& db = store.db();
  const Hash key = entry.event.key;
  db.execute("INSERT OR IGNORE INTO withdrawn VALUES (?, ?)", session.id, key);
  db.execute("DELETE FROM replays WHERE key = ? AND session = ?", key, session.id);
  if (entry.is_replay) return;
  db.execute("DELETE FROM originals WHERE key = ?", key);
  std::optional<Place> heir;
  if (db::Rows row = db.query("SELECT session, position FROM replays WHERE key = ?", key);
      row.next())
    heir = {row.integer(0), row.integer(1)};
  if (heir) hand_over(store, writer, session, entry, *heir);
}

void date_anew(Session& session, const std::vector<Entry>& entries) {
  session.started = session.ended = 0;
  for (const Entry& entry : entries) {
    const Time time = entry.event.time;
    if (time != 0 && (session.started == 0 || time < session.started)) session.started = time;
    session.ended = std::max(session.ended, time);
  }
}

std::string title_of(Store& store, EntryWriter& writer, const Session& session,
                     const std::vector<Entry>& entries) {
  std::string title;
  for (const Entry& entry : entries) {
    if (!entry.is_replay) {
      improve_title(title, entry.event);
    } else if (const std::optional<Place> place = find_original(store, entry.event.key);
               place && place->session != nobody) {
      // Another workspace's text has not been through this one's redaction rules.
      if (writer.session(place->session).workspace != session.workspace)
        return session.derived_title;
      improve_title(title, writer.read(*place).event);
    }
    if (is_final_title(title)) break;
  }
  return title;
}

}  // namespace

bool is_withdrawn(Store& store, SessionId session, Hash key) {
  return store.db().integer("SELECT 1 FROM withdrawn WHERE session = ? AND key = ?", session,
                            key) != 0;
}

bool Rereading::begin(const Session& session) {
  if (sessions_.contains(session.id)) return true;
  db::Database& db = store_->db();
  if (session.entries == 0) {
    db.execute("INSERT OR REPLACE INTO readings VALUES (?, ?, NULL)", session.id, host_->version);
    return false;
  }
  // A host may have moved the log since the older reader read it.
  const bool is_current = db.integer("SELECT reader_version FROM readings WHERE session = ?",
                                     session.id) == host_->version;
  if (is_current && !is_of_known_log_) return false;

  // What a reading that was cut short appended still counts as appended.
  db.execute(
      "INSERT INTO readings VALUES (?1, 0, ?2) ON CONFLICT DO UPDATE "
      "SET reader_version = 0, entries_before = coalesce(entries_before, ?2)",
      session.id, session.entries);
  sessions_[session.id].entries_before =
      db.integer("SELECT entries_before FROM readings WHERE session = ?", session.id);
  return true;
}

void Rereading::take(const Session& session, const Entry& entry) {
  Repair& repair = sessions_.at(session.id);
  // A later revision of the event is stored by the usual rules.
  if (!repair.places_in_log.try_emplace(entry.event.key, repair.places_in_log.size()).second)
    return;
  const std::optional<Place> place = find_original(*store_, entry.event.key);
  if (!place || entry.event.is_relisted) return;
  const Entry& stored = writer_->read(*place);
  // A fork may add structure to what its parent owns, but has no say in the rest.
  const bool may_replace = place->session == session.id ||
                           (stored.event.arguments.empty() && !entry.event.arguments.empty() &&
                            stored.event.text == entry.event.text);
  if (!may_replace) return;

  Entry better{.event = entry.event, .is_own = entry.is_own};
  better.event.runs_on = false;  // It is not stored.
  const bool has_better_time =
      stored.event.time < start_of_2000 && entry.event.time >= start_of_2000;
  if (!has_better_time) better.event.time = stored.event.time;
  if ((better.event == stored.event && better.is_own == stored.is_own) ||
      keeps_more_secret(stored, better))
    return;
  repair.has_new_times = repair.has_new_times || has_better_time;
  writer_->replace(*place, std::move(better));
}

std::int64_t Rereading::finish() {
  std::int64_t replaced = 0;
  for (const auto& [id, repair] : std::exchange(sessions_, {})) {
    Session& session = writer_->session(id);
    const bool has_unlogged = session.entries > std::ssize(repair.places_in_log);
    if (session.entries > repair.entries_before || repair.has_new_times || has_unlogged)
      replaced += put_in_order(session, repair);
    store_->db().execute("INSERT OR REPLACE INTO readings VALUES (?, ?, NULL)", id, host_->version);
  }
  return replaced;
}

std::int64_t Rereading::put_in_order(Session& session, const Repair& repair) {
  std::vector<Entry> entries;
  std::map<std::size_t, std::size_t> by_place_in_log;
  for (std::int64_t position = 0; position < session.entries; ++position) {
    entries.push_back(writer_->read({session.id, position}));
    const auto logged = repair.places_in_log.find(entries.back().event.key);
    if (logged != repair.places_in_log.end()) by_place_in_log[logged->second] = entries.size() - 1;
  }
  Positions logged;
  for (const auto& [place, position] : by_place_in_log) logged.push_back(position);
  Order order = Aligner(entries, static_cast<std::size_t>(repair.entries_before), logged).order();
  const std::set<std::size_t> misread = misread_among(order.positions, entries, logged, *host_);
  // The log has only grown.
  if (order.former.empty() && misread.empty() && std::ranges::is_sorted(order.positions) &&
      !repair.has_new_times)
    return 0;

  std::int64_t replaced = 0;
  for (const auto& [position, former] : order.former) {
    Entry& entry = entries[position];
    release_key(*store_, *writer_, session, entries[former]);
    replaced += entry.is_numbered() && !entry.is_replay ? 1 : 0;
    if (entry.is_replay || !keeps_more_secret(entries[former], entry)) continue;
    entries[former].event.key = entry.event.key;
    entry = std::move(entries[former]);
    mark_for_scrub(*store_);
  }
  for (const std::size_t position : misread)
    release_key(*store_, *writer_, session, entries[position]);
  std::erase_if(order.positions, [&](std::size_t position) { return misread.contains(position); });
  std::vector<Entry> ordered;
  for (const std::size_t position : order.positions)
    ordered.push_back(std::move(entries[position]));
  date_anew(session, ordered);
  session.derived_title = title_of(*store_, *writer_, session, ordered);
  writer_->rewrite(session, std::move(ordered));
  return replaced;
}

}  // namespace annals::history
