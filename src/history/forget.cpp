#include "history/forget.hpp"

#include <map>
#include <set>

#include "history/import/deduplicator.hpp"
#include "history/import/ownership.hpp"
#include "history/scrub.hpp"
#include "history/store/transcript.hpp"

namespace annals::history {
namespace {

struct SharedEvent {
  Place original;
  Place replay;
};

// Moves each event of a deleted session to the oldest fork that replays it. With min(), SQLite
// takes the other columns from the row that has the minimum.
void hand_over_to_forks(Store& store, const std::vector<Session>& deleted) {
  std::vector<SharedEvent> shared;
  for (db::Rows rows = store.db().query(
           "SELECT o.session, o.position, r.session, r.position, min(fork.created) "
           "FROM replays r JOIN originals o USING (key) JOIN sessions fork ON fork.id = r.session "
           "WHERE o.session NOT IN (SELECT id FROM sessions) GROUP BY o.key ORDER BY 1, 2");
       rows.next();) {
    shared.push_back({.original = {rows.integer(0), rows.integer(1)},
                      .replay = {rows.integer(2), rows.integer(3)}});
  }
  std::map<SessionId, Session> givers;
  for (const Session& session : deleted) givers[session.id] = session;
  EntryWriter originals(store);  // Two writers, as each holds only one block open.
  EntryWriter forks(store);
  for (const auto& [original, replay] : shared)
    hand_over(store, forks, givers[original.session], originals.read(original), replay);
  forks.flush();
}

void delete_rows_without_session(Store& store) {
  for (const char* sql : {
           "DELETE FROM redaction_queue WHERE session NOT IN (SELECT id FROM sessions)",
           "DELETE FROM future_times WHERE session NOT IN (SELECT id FROM sessions)",
           "DELETE FROM readings WHERE session NOT IN (SELECT id FROM sessions)",
           "DELETE FROM withdrawn WHERE session NOT IN (SELECT id FROM sessions)",
           "DELETE FROM replays WHERE session NOT IN (SELECT id FROM sessions)",
           "DELETE FROM copied_sessions WHERE session NOT IN (SELECT id FROM sessions)",
           "DELETE FROM usage WHERE session NOT IN (SELECT id FROM sessions)",
           "DELETE FROM vectors WHERE session NOT IN (SELECT id FROM sessions)",
           "DELETE FROM blocks WHERE session NOT IN (SELECT id FROM sessions)",
           "DELETE FROM block_bodies WHERE id NOT IN (SELECT id FROM blocks)",
           "DELETE FROM block_steps WHERE id NOT IN (SELECT id FROM blocks)",
           "DELETE FROM block_filters WHERE id NOT IN (SELECT id FROM blocks)",
           "DELETE FROM folders WHERE workspace NOT IN (SELECT workspace FROM sessions)",
       }) {
    store.db().execute(sql);
  }
  store.db().execute(
      "DELETE FROM workspaces WHERE id NOT IN (SELECT workspace FROM sessions) "
      "AND id NOT IN (SELECT key FROM folders WHERE is_merged)");
}

void delete_sessions(Store& store, const std::vector<Session>& sessions) {
  for (const Session& session : sessions) {
    clear_sources_of(store, session.key);
    store.db().execute("DELETE FROM sessions WHERE key = ?", session.key);
  }
  hand_over_to_forks(store, sessions);
  delete_rows_without_session(store);
  mark_for_scrub(store);
}

// Then nobody knows how long ago it ended. A clock that was put right before the end leaves no
// doubt.
bool ends_in_the_future(Store& store, const Session& session) {
  if (store.db().server() != nullptr ||
      store.db().integer("SELECT 1 FROM future_times WHERE session = ?", session.id) == 0)
    return false;
  Time last = 0;
  for_each_entry(store, session, [&](std::int64_t /*seq*/, const Entry& entry) {
    if (entry.event.time != 0) last = entry.event.time;
    return true;
  });
  return last > session.ended;
}

// Those that an excluded session started, or a session after its move into an excluded folder.
std::vector<Session> subagents_of_excluded(Store& store) {
  std::vector<Session> found;
  if (store.config().excluded_folders.empty()) return found;
  for (db::Rows rows = store.db().query(
           "SELECT id, host, parent, started FROM sessions WHERE is_subagent != 0");
       rows.next();) {
    const Hash parent_key = session_key({.host = rows.text(1), .id = rows.text(2)});
    if (!is_excluded(store, parent_key)) continue;
    const std::optional<Session> parent = find_session_by_key(store, parent_key);
    if (!parent || parent->workspace == 0 || rows.integer(3) > parent->ended)
      found.push_back(load_session(store, rows.integer(0)));
  }
  return found;
}

}  // namespace

std::vector<Session> with_subagents(Store& store, std::vector<Session> sessions) {
  std::multimap<Hash, SessionId> subagents_of;
  for (db::Rows rows =
           store.db().query("SELECT host, parent, id FROM sessions WHERE is_subagent != 0");
       rows.next();) {
    subagents_of.emplace(session_key({.host = rows.text(0), .id = rows.text(1)}), rows.integer(2));
  }
  std::set<SessionId> listed;
  for (const Session& session : sessions) listed.insert(session.id);
  for (std::size_t next = 0; next < sessions.size(); ++next) {
    for (auto [child, end] = subagents_of.equal_range(sessions[next].key); child != end; ++child) {
      if (listed.insert(child->second).second)
        sessions.push_back(load_session(store, child->second));
    }
  }
  return sessions;
}

std::vector<Session> sessions_to_forget(Store& store, const Scope& scope, Time before) {
  std::vector<Session> sessions;
  for (const SessionSize& found : select_sessions(store, {.scope = scope})) {
    Session session = load_session(store, found.id);
    const bool follows_parent =
        session.info.is_subagent && find_session_by_key(store, parent_key_of(session.info));
    const bool is_old = session.ended != 0 && session.ended < before && !follows_parent &&
                        !ends_in_the_future(store, session);
    if (before == 0 || is_old) sessions.push_back(std::move(session));
  }
  return with_subagents(store, std::move(sessions));
}

Time left_out_until(const Session& session, Resumption resumption) {
  return resumption == Resumption::stays_out ? forever : session.ended;
}

std::vector<Session> forks_keeping_events_of(Store& store, const std::vector<Session>& sessions) {
  std::set<SessionId> going;
  for (const Session& session : sessions) going.insert(session.id);
  std::set<SessionId> keepers;
  for (db::Rows rows = store.db().query(
           "SELECT DISTINCT o.session, r.session FROM replays r JOIN originals o USING (key)");
       rows.next();) {
    if (going.contains(rows.integer(0)) && !going.contains(rows.integer(1)))
      keepers.insert(rows.integer(1));
  }
  std::vector<Session> forks;
  forks.reserve(keepers.size());
  for (const SessionId id : keepers) forks.push_back(load_session(store, id));
  return forks;
}

bool forget(Store& store, const std::vector<Session>& sessions, Resumption resumption) {
  store.tune_for(Job::bulk_write);
  db::Transaction transaction = store.db().write();
  for (const Session& session : sessions)
    leave_out(store, session.key, left_out_until(session, resumption));
  delete_sessions(store, sessions);
  // The events' keys stay, with no owner, so that a fork imported later cannot bring them back.
  store.db().execute(
      "UPDATE originals SET session = ?, position = 0 "
      "WHERE session NOT IN (SELECT id FROM sessions)",
      nobody);
  store.set("has_forgotten", 1);
  transaction.commit();
  return finish_scrub(store, readers_patience_ms);
}

void remove_sessions_excluded_late(Store& store) {
  std::vector<Session> sessions = with_subagents(store, subagents_of_excluded(store));
  for (const Session& subagent : sessions)
    exclude_like(store, subagent.key, parent_key_of(subagent.info));
  for (const SessionId id : store.db().integers(
           "SELECT id FROM sessions WHERE workspace = 0 AND key IN (SELECT key FROM exclusions)"))
    sessions.push_back(load_session(store, id));
  if (sessions.empty()) return;
  delete_sessions(store, sessions);
  // Their keys go too: unlike forgotten sessions, they are imported if the exclusion is removed.
  store.db().execute(
      "DELETE FROM originals WHERE session != ? AND session NOT IN (SELECT id FROM sessions)",
      nobody);
}

}  // namespace annals::history
