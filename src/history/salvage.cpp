#include "history/salvage.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "db/recovery.hpp"
#include "events/titles.hpp"
#include "history/import/deduplicator.hpp"
#include "history/index/vectors.hpp"
#include "history/salvage_boundaries.hpp"

namespace annals::history {
namespace {

// Empty if the block is damaged.
std::vector<Entry> readable_entries(Store& store, BlockId id) try {
  return load_entries(store, id);
} catch (const Error& error) {
  if (error.code() != ErrorCode::damaged) throw;
  return {};
}

// A block whose header is lost is placed by where one of its events is listed.
void restore_block_headers(Store& store) {
  db::Database& db = store.db();
  for (const BlockId id :
       db.integers("SELECT id FROM block_bodies WHERE id NOT IN (SELECT id FROM blocks)")) {
    std::int64_t slot = 0;
    for (const Entry& entry : readable_entries(store, id)) {
      const std::optional<Place> place = find_original(store, entry.event.key);
      if (place && place->session != nobody && !entry.is_replay) {
        db.execute(
            "INSERT OR IGNORE INTO blocks(id, session, first_position, first_seq, facts) "
            "VALUES (?, ?, ?, 0, x'')",
            id, place->session, place->position - slot);
        break;
      }
      ++slot;
    }
  }
  db.execute("DELETE FROM block_bodies WHERE id NOT IN (SELECT id FROM blocks)");
}

Entry notice_of_loss(Hash key, EventKind kind, Time time) {
  if (kind == EventKind::model_call) return {{.kind = kind, .key = key, .time = time}};
  return {{.kind = EventKind::notice, .key = key, .time = time, .text = "[lost to damage]"}};
}

// How many entries the session had, by its keys, for when its own row is lost. A position far
// beyond their number is noise.
std::int64_t entries_listed(Store& store, SessionId session) {
  return store.db().integer(
      "WITH listed AS (SELECT position FROM originals WHERE session = ?1 "
      "UNION ALL SELECT position FROM replays WHERE session = ?1) "
      "SELECT max(position) + 1 FROM listed WHERE position < (SELECT 2 * count(*) + 1000 FROM "
      "listed)",
      session);
}

// Fills the holes in one session, and counts it anew.
class SessionRepair {
 public:
  SessionRepair(Store& store, EntryWriter& writer, Session& session)
      : store_(&store),
        writer_(&writer),
        session_(&session),
        size_(std::max(session.entries, entries_listed(store, session.id))) {
    if (session.info.id.empty()) session.info.id = fmt::format("salvaged-{}", session.id);
    if (session.info.host.empty()) session.info.host = "unknown";
    if (session.key == 0) session.key = session_key(session.info);
    session.entries = session.events = session.searchable = session.words = 0;
    session.prompts = session.tool_calls = 0;
  }

  Loss run() {
    for (BlockHeader& header : blocks_of(*store_, session_->id)) {
      fill_up_to(header.first_position);
      std::vector<Entry> entries = readable_entries(*store_, header.id);
      const bool is_readable = !entries.empty();
      has_survivors_ = has_survivors_ || is_readable;
      for (std::size_t slot = 0; !is_readable && slot < header.size(); ++slot)
        entries.push_back(stand_in(slot, EntryMeta::at(header.meta, slot).kind));
      add_block(header, entries, is_readable && header.size() == entries.size());
    }
    fill_up_to(size_);
    return {.key = session_->key,
            .workspace = session_->workspace,
            .id = session_->info.id,
            .title = session_->title(),
            .events_lost = events_lost_,
            .is_whole = !has_survivors_ && session_->entries > 0};
  }

 private:
  void fill_up_to(std::int64_t position) {
    while (session_->entries < position) {
      std::vector<Entry> entries;
      while (entries.size() < block_slots && session_->entries + std::ssize(entries) < position)
        entries.push_back(stand_in(entries.size(), EventKind::notice));
      BlockHeader header{.session = session_->id, .first_position = session_->entries};
      add_block(header, entries, false);
    }
  }

  // A placeholder for that slot of the next block. It has the lost event's key if that is still
  // listed, so that an import can put the event back.
  Entry stand_in(std::size_t slot, EventKind kind) {
    db::Database& db = store_->db();
    if (keys_.empty()) {
      for (db::Rows rows =
               db.query("SELECT position, key, FALSE FROM originals WHERE session = ?1 "
                        "UNION ALL SELECT position, key, TRUE FROM replays WHERE session = ?1",
                        session_->id);
           rows.next();)
        keys_[rows.integer(0)] = {rows.hash(1), rows.integer(2) != 0};
    }
    const std::int64_t position = session_->entries + static_cast<std::int64_t>(slot);
    const Hash made_up = hash_number(static_cast<std::uint64_t>(position), session_->key);
    const auto [key, is_replay] = keys_.try_emplace(position, made_up, false).first->second;
    Entry entry = notice_of_loss(key, kind, time_);
    if (is_replay) return entry.as_replay();
    db.execute("INSERT OR IGNORE INTO lost_events VALUES (?)", key);
    events_lost_ += entry.is_numbered() ? 1 : 0;
    return entry;
  }

  void add_block(BlockHeader& header, const std::vector<Entry>& entries, bool is_stored) {
    db::Database& db = store_->db();
    if (!is_stored) {
      if (header.id != 0)
        db.execute("INSERT OR IGNORE INTO block_bodies VALUES (?, x'')", header.id);
      save_block(*store_, header, pack_block(entries));
    }
    save_summaries(*store_, header.id, entries);
    db.execute("UPDATE blocks SET first_seq = ? WHERE id = ?", session_->events + 1, header.id);
    for (const Entry& entry : entries) {
      const Event& event = entry.event;
      db.execute(entry.is_replay ? "INSERT OR IGNORE INTO replays VALUES (?, ?, ?)"
                                 : "INSERT OR IGNORE INTO originals VALUES (?, ?, ?)",
                 event.key, session_->id, session_->entries++);
      writer_->tally(*session_, entry, 1);
      time_ = event.time;
      if (session_->started == 0) session_->started = time_;
      session_->ended = std::max(session_->ended, time_);
      improve_title(session_->derived_title, event);
    }
  }

  Store* store_;
  EntryWriter* writer_;
  Session* session_;
  std::int64_t size_;                                   // As the session's own row had it.
  std::map<std::int64_t, std::pair<Hash, bool>> keys_;  // By position; true for a replay.
  Time time_ = 0;
  std::int64_t events_lost_ = 0;
  bool has_survivors_ = false;
};

// Returns false, and keeps the session, if a fork replays it and so needs its placeholders.
bool drop_session(Store& store, SessionId id) {
  db::Database& db = store.db();
  if (db.integer("SELECT 1 FROM replays r JOIN originals o USING (key) WHERE o.session = ?", id) !=
      0)
    return false;
  db.execute("DELETE FROM lost_events WHERE key IN (SELECT key FROM originals WHERE session = ?)",
             id);
  db.execute("DELETE FROM block_bodies WHERE id IN (SELECT id FROM blocks WHERE session = ?)", id);
  for (const char* table : {"blocks", "originals", "replays", "usage", "copied_sessions",
                            "readings", "withdrawn", "future_times"})
    db.execute(fmt::format("DELETE FROM {} WHERE session = ?", table), id);
  db.execute("DELETE FROM sessions WHERE id = ?", id);
  return true;
}

std::vector<Loss> repair_sessions(Store& store) {
  db::Database& db = store.db();
  // Recreate the rows of sessions that are known only by their blocks. Usage is counted afresh.
  db.execute("INSERT OR IGNORE INTO sessions(id) SELECT session FROM blocks");
  db.execute("DELETE FROM usage");
  for (const char* table : {"originals", "replays"})
    db.execute(fmt::format("CREATE INDEX {0}_in_repair ON {0}(session)", table));
  std::map<SessionId, Loss> by_session;
  EntryWriter writer(store);
  for (const SessionId id : db.integers("SELECT id FROM sessions")) {
    Loss loss = SessionRepair(store, writer, writer.session(id)).run();
    if (loss.events_lost > 0) by_session[id] = std::move(loss);
  }
  writer.flush();
  for (const char* table : {"originals", "replays"}) {
    db.execute(
        fmt::format("DELETE FROM {0} WHERE position >= "
                    "(SELECT entries FROM sessions WHERE id = {0}.session)",
                    table));
    db.execute(fmt::format("DROP INDEX {}_in_repair", table));
  }

  std::vector<Loss> losses;
  for (auto& [id, loss] : by_session) {
    loss.is_whole = loss.is_whole && drop_session(store, id);
    clear_sources_of(store, loss.key);
    // Have its logs read again.
    db.execute("UPDATE sources SET stamp = 0 WHERE session_key IN (?, 0)", loss.key);
    losses.push_back(std::move(loss));
  }
  return losses;
}

}  // namespace

Salvaged salvage_history(const std::string& from, const std::string& to, const Config& config) {
  const db::Damage damage =
      db::recover_database(Store::path_in(from), Store::path_in(to), {Store::schema(), "sessions"});
  Store store(to, config);
  store.tune_for(Job::bulk_write);
  db::Database& db = store.db();
  db::Transaction transaction = db.write();
  restore_block_headers(store);
  Salvaged salvaged;
  const auto report = [&](const std::string& loss) {
    if (!loss.empty()) salvaged.other_losses.push_back("history.db: " + loss);
  };
  report(damage.describe());
  // This comes before any session is dropped, or that would be mistaken for a forgotten one.
  report(restore_forgotten(store, damage));
  report(restore_exclusions(store, damage));
  salvaged.sessions = repair_sessions(store);
  report(restore_workspaces(store));
  if (const std::int64_t vanished =
          db.integer("SELECT count(DISTINCT session) FROM originals "
                     "WHERE session != ? AND session NOT IN (SELECT id FROM sessions)",
                     nobody);
      vanished > 0)
    report(fmt::format("all of {} more, unless their logs remain", counted(vanished, "session")));
  // Rows of one shape cannot be told apart once their tables' roots are lost.
  db.execute(
      "DELETE FROM originals WHERE session != ? AND session NOT IN (SELECT id FROM sessions)",
      nobody);
  db.execute("DELETE FROM folders WHERE workspace NOT IN (SELECT id FROM workspaces)");
  // What these tables held can only be learnt from the logs.
  if (damage.touches("sessions") || damage.touches("sources") || damage.has_lost_change)
    db.execute("UPDATE sources SET stamp = 0, position = x'', notes = x''");
  db.execute("DELETE FROM block_steps WHERE id NOT IN (SELECT id FROM blocks)");
  db.execute("DELETE FROM block_filters WHERE id NOT IN (SELECT id FROM blocks)");
  rebuild_word_index(store);
  delete_all_vectors(store);
  transaction.commit();
  return salvaged;
}

void drop_restored(Store& store, std::vector<Loss>& losses) {
  std::erase_if(losses, [&](const Loss& loss) {
    const std::optional<Session> session = find_session_by_key(store, loss.key);
    return session &&
           store.db().integer(
               "SELECT 1 FROM lost_events CROSS JOIN originals USING (key) WHERE session = ?",
               session->id) == 0;
  });
}

}  // namespace annals::history
