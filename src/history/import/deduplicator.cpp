#include "history/import/deduplicator.hpp"

#include <algorithm>

#include "events/titles.hpp"
#include "history/import/ownership.hpp"
#include "history/redaction.hpp"
#include "hosts/hosts.hpp"

namespace annals::history {
namespace {

// For a fork of a forgotten session, whose title was made from what it no longer holds.
constexpr Time only_title = -1;

std::optional<Time> left_out_until(Store& store, Hash session_key) {
  db::Rows row = store.db().query("SELECT until FROM left_out WHERE key = ?", session_key);
  return row.next() ? std::optional(row.integer(0)) : std::nullopt;
}

bool supersedes(const Event& event, const Event& stored) {
  if (event.kind == EventKind::model_call) {
    // A newer reader may know more of its terms.
    const auto weight = [](const Event& call) {
      return std::tuple(call.tokens.total(), call.cost_nano_usd, list_of(*call.marks).size());
    };
    return weight(event) > weight(stored);
  }
  if (event.is_copy)
    return event.text.size() > stored.text.size() && event.text.starts_with(stored.text);
  return event.text != stored.text || event.failed != stored.failed;
}

// Whether `read` is `stored` with secrets that a rule, since removed, had replaced.
bool undoes_redaction(std::string_view stored, std::string_view read) {
  const std::string_view before_marker = stored.substr(0, stored.find("[redacted:"));
  return redact::count_markers(stored) > redact::count_markers(read) &&
         read.starts_with(before_marker);
}

// Spares reading the stored event.
bool may_improve(const Event& read) {
  return read.revisable || (read.is_copy && !read.arguments.empty());
}

bool improves(const Event& read, const Event& stored) {
  // An export may have the arguments of a call that an older release stored without them.
  if (read.is_copy && stored.arguments.empty() && !read.arguments.empty() &&
      stored.text == read.text)
    return true;
  return read.revisable && supersedes(read, stored) && !undoes_redaction(stored.text, read.text);
}

// An older export may hold what a newer reader has since found to be no event.
void drop_withdrawn(Store& store, SessionId session, PreparedSession& prepared) {
  const auto dropped = std::erase_if(prepared.entries, [&](const Entry& entry) {
    return entry.event.is_copy && is_withdrawn(store, session, entry.event.key);
  });
  if (dropped > 0) prepared.blocks.clear();
}

// A revision keeps the time at which the event first appeared.
Entry revised(Entry entry, const Entry& stored) {
  entry.event.time = stored.event.time;
  return entry;
}

void set_if_empty(std::string& field, const std::string& value) {
  if (field.empty()) field = value;
}

void merge_info(SessionInfo& known, const SessionInfo& read) {
  if (!read.title.empty() && !undoes_redaction(known.title, read.title)) known.title = read.title;
  set_if_empty(known.cwd, read.cwd);
  set_if_empty(known.remote, read.remote);
  set_if_empty(known.branch, read.branch);
  set_if_empty(known.parent, read.parent);
  set_if_empty(known.agent_type, read.agent_type);
  known.is_subagent = known.is_subagent || read.is_subagent;
  if (known.created == 0) known.created = read.created;
}

}  // namespace

void leave_out(Store& store, Hash session_key, Time until) {
  store.db().execute(
      "INSERT INTO left_out VALUES (?1, ?2) ON CONFLICT DO UPDATE SET until = max(until, ?2)",
      session_key, until);
}

Deduplicator::Deduplicator(Store& store, WorkspacePolicies& policies)
    : store_(&store),
      policies_(&policies),
      writer_(store),
      has_forgotten_(store.setting("has_forgotten") != 0) {}

// Drops the entries that must stay out.
Deduplicator::Verdict Deduplicator::screen(PreparedSession& prepared) {
  const SessionInfo& info = prepared.info;
  const Hash key = session_key(info);
  if (info.alias != 0)
    store_->db().execute("INSERT OR IGNORE INTO session_aliases VALUES (?, ?)", info.alias,
                         info.id);
  if (is_excluded(*store_, key)) settle_doubtful_exclusion(*store_, key, info.cwd);
  const bool was_excluded = is_excluded(*store_, key);
  if (prepared.exclusion != nullptr) record_exclusion(*store_, key, *prepared.exclusion);
  if (was_excluded) prepared.entries.clear();
  if (has_forgotten_ && !is_forgotten(prepared)) drop_forgotten_events(prepared);
  if (was_excluded || prepared.exclusion != nullptr) return Verdict::excluded;
  return has_forgotten_ && left_out_until(*store_, key) == forever ? Verdict::forgotten
                                                                   : Verdict::taken;
}

// Whether all of the session is. One that was forgotten for its age may have been resumed since.
bool Deduplicator::is_forgotten(PreparedSession& prepared) {
  const SessionInfo& info = prepared.info;
  if (info.is_subagent && left_out_until(*store_, parent_key_of(info)) == forever)
    leave_out(*store_, session_key(info), forever);
  if (const hosts::Host* host = hosts::host_named(info.host);
      host != nullptr && !host->shares_sessions_with.empty()) {
    const Hash twin = session_key({.host = std::string(host->shares_sessions_with), .id = info.id});
    if (const auto there = left_out_until(*store_, twin))
      leave_out(*store_, session_key(info), *there);
  }
  const std::optional<Time> until = left_out_until(*store_, session_key(info));
  if (!until) return false;

  std::erase_if(prepared.entries, [&](const Entry& entry) {
    if (entry.event.time > *until) return false;
    // It may have been written after the session was forgotten, and so be new to the store.
    store_->db().execute("INSERT OR IGNORE INTO originals VALUES (?, ?, 0)", entry.event.key,
                         nobody);
    return true;
  });
  prepared.blocks.clear();
  prepared.info.title.clear();
  return until == forever;
}

void Deduplicator::drop_forgotten_events(PreparedSession& prepared) {
  Time latest = 0;
  const auto dropped = std::erase_if(prepared.entries, [&](const Entry& entry) {
    const std::optional<Place> original = find_original(*store_, entry.event.key);
    const bool is_forgotten = original && original->session == nobody;
    if (is_forgotten) latest = std::max(latest, entry.event.time);
    return is_forgotten;
  });
  if (dropped == 0) return;
  store_->db().execute(
      "INSERT INTO forgotten_in_forks VALUES (?1, ?2) "
      "ON CONFLICT DO UPDATE SET until = max(until, ?2)",
      session_key(prepared.info), latest);
  prepared.blocks.clear();
  prepared.info.title.clear();
  leave_out(*store_, session_key(prepared.info), only_title);
}

// A newer reader may give other keys to what a fork replays from a forgotten session.
void Deduplicator::drop_renamed_forgotten_events(PreparedSession& prepared) {
  const Time until = store_->db().integer("SELECT until FROM forgotten_in_forks WHERE key = ?",
                                          session_key(prepared.info));
  if (until == 0) return;
  std::erase_if(prepared.entries, [&](const Entry& entry) {
    return entry.event.time <= until && !find_original(*store_, entry.event.key);
  });
  prepared.blocks.clear();
}

// A session stays in its workspace, whatever its folder holds by now, and so under those rules.
const redact::Redactor& Deduplicator::redact_for(const Session& session,
                                                 PreparedSession& prepared) {
  const WorkspacePolicy& policy = *prepared.policy;
  if (session.workspace == policy.placement.workspace.id) return policy.redactor;
  const redact::Redactor& redactor = policies_->redactor_of(session.workspace);
  if (redactor.version() == policy.redactor.version()) return redactor;
  redact_fields(redactor, prepared.info);
  TermCounter counter;
  for (Entry& entry : prepared.entries) {
    if (redact_fields(redactor, entry.event) == 0) continue;
    counter.analyse(entry);
    prepared.blocks.clear();
  }
  return redactor;
}

Session& Deduplicator::describe(PreparedSession& prepared) {
  const Hash key = session_key(prepared.info);
  const SessionId id = store_->db().integer("SELECT id FROM sessions WHERE key = ?", key);
  Session& session =
      id != 0 ? writer_.session(id) : writer_.add_session({.key = key, .info = prepared.info});
  if (id == 0) unshared_.insert(session.id);
  if (session.workspace == 0) {
    session.workspace = prepared.policy->placement.workspace.id;
    if (placed_.insert(prepared.policy).second) remember(*store_, prepared.policy->placement);
    // Its log has named its folder only now.
    if (session.entries > 0 && session.workspace != 0)
      store_->db().execute("INSERT OR REPLACE INTO redaction_queue VALUES (?, TRUE)", session.id);
  }
  const redact::Redactor& redactor = redact_for(session, prepared);
  // Under older built-in rules it keeps that version, until its turn in the queue has come.
  if (session.entries == 0) {
    session.rules = redactor.version();
  } else if (!redactor.has_settings_of(session.rules)) {
    session.rules = 0;
  }
  merge_info(session.info, prepared.info);
  for (const Entry& entry : prepared.entries) {
    const Event& event = entry.event;
    improve_title(session.derived_title, event);
    if (event.time == 0) continue;
    session.started = session.started == 0 ? event.time : std::min(session.started, event.time);
    session.ended = std::max(session.ended, event.time);
  }
  return session;
}

bool Deduplicator::reconcile(Session& session, Entry& entry, std::vector<Entry>& accepted) {
  db::Database& db = store_->db();
  const Hash key = entry.event.key;
  const Place here{session.id, session.entries + std::ssize(accepted)};
  const Place original = find_original(*store_, key).value_or(here);

  if (original.session == session.id && original.position >= session.entries) {
    Entry& earlier = accepted.at(static_cast<std::size_t>(original.position - session.entries));
    if (entry.event.revisable && supersedes(entry.event, earlier.event)) {
      earlier = revised(std::move(entry), earlier);
    }
    return false;
  }
  if (db.execute("DELETE FROM lost_events WHERE key = ?", key) > 0) {
    writer_.replace(original, entry);
  } else if (may_improve(entry.event) && improves(entry.event, writer_.read(original).event)) {
    writer_.replace(original, revised(entry, writer_.read(original)));
  }
  if (original.session == session.id ||
      db.integer("SELECT 1 FROM replays WHERE key = ? AND session = ?", key, session.id) != 0) {
    return false;
  }

  unshared_.erase(session.id);
  unshared_.erase(original.session);
  Place replay = here;
  if (came_first(session, writer_.session(original.session))) {
    const Entry stored = writer_.read(original);
    if (entry.event.kind == EventKind::model_call) entry.event.tokens = stored.event.tokens;
    writer_.replace(original, stored.as_replay());
    db.execute("UPDATE originals SET session = ?, position = ? WHERE key = ?", here.session,
               here.position, key);
    replay = original;
  } else {
    entry = entry.as_replay();
  }
  db.execute("INSERT INTO replays VALUES (?, ?, ?)", key, replay.session, replay.position);
  return true;
}

void Deduplicator::settle(const std::set<Hash>& session_keys) {
  writer_.flush();  // The sessions' rows are read.
  std::set<SessionId> sessions;
  for (const Hash key : session_keys) {
    const SessionId id = store_->db().integer("SELECT id FROM sessions WHERE key = ?", key);
    // Settling goes through every stub in the store, which most new logs can be spared.
    if (id != 0 && !unshared_.contains(id)) sessions.insert(id);
  }
  settle_ownership(*store_, writer_, sessions);
}

Deduplicator::Verdict Deduplicator::take(PreparedSession prepared, Rereading* rereading) {
  const bool had_entries = !prepared.entries.empty();
  if (has_forgotten_ && rereading != nullptr && rereading->is_of_known_log())
    drop_renamed_forgotten_events(prepared);
  const Verdict verdict = screen(prepared);
  if (prepared.entries.empty() && (had_entries || verdict != Verdict::taken)) return verdict;
  Session& session = describe(prepared);
  drop_withdrawn(*store_, session.id, prepared);

  // An export is no better a reading than what is stored.
  const bool is_from_log = !prepared.entries.empty() && !prepared.entries.front().event.is_copy;
  if (rereading != nullptr && is_from_log && rereading->begin(session)) {
    for (const Entry& entry : prepared.entries) rereading->take(session, entry);
  }

  std::vector<Entry> accepted;
  accepted.reserve(prepared.entries.size());
  for (Entry& entry : prepared.entries) {
    const bool is_new =
        store_->db().execute("INSERT OR IGNORE INTO originals VALUES (?, ?, ?)", entry.event.key,
                             session.id, session.entries + std::ssize(accepted)) > 0;
    if (is_new && entry.is_numbered()) ++events_added_;
    if (!is_new) prepared.blocks.clear();
    if (is_new || reconcile(session, entry, accepted)) accepted.push_back(std::move(entry));
  }
  if (!accepted.empty() && accepted.front().event.is_copy)
    store_->db().execute("INSERT OR IGNORE INTO copied_sessions VALUES (?)", session.id);
  if (session.entries == 0 && !accepted.empty()) ++sessions_added_;
  writer_.append(session, std::move(accepted), std::move(prepared.blocks));
  return verdict;
}

}  // namespace annals::history
