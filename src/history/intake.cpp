#include "history/intake.hpp"

#include <algorithm>
#include <cstdlib>

namespace annals::history {
namespace {

struct LeftOut {
  Time until;
  bool is_excluded;
};

std::optional<LeftOut> find_left_out(Store& store, Hash session_key) {
  db::Rows row =
      store.db().query("SELECT until, is_excluded FROM left_out WHERE key = ?", session_key);
  return row.next() ? std::optional(LeftOut{row.integer(0), row.integer(1) != 0}) : std::nullopt;
}

// Which of two sessions that share events had them first. A fork need not name its parent.
bool came_first(const Session& one, const Session& other) {
  if (other.info.parent == one.info.id) return true;
  if (one.info.parent == other.info.id) return false;
  if (one.info.is_subagent != other.info.is_subagent) return other.info.is_subagent;
  // Files made in the same second were copied, and their ages say nothing.
  if (std::abs(one.info.created - other.info.created) < second_ms) return one.ended < other.ended;
  return one.info.created < other.info.created;
}

bool supersedes(const logs::Event& event, const logs::Event& stored) {
  if (event.kind == logs::EventKind::model_call) {
    return std::pair(event.tokens.total(), event.cost_nano_usd) >
           std::pair(stored.tokens.total(), stored.cost_nano_usd);
  }
  if (event.is_copy)
    return event.text.size() > stored.text.size() && event.text.starts_with(stored.text);
  return event.text != stored.text || event.failed != stored.failed;
}

// A revision keeps the time at which the event first appeared.
Entry revised(Entry entry, const Entry& stored) {
  entry.event.time = stored.event.time;
  return entry;
}

void set_if_empty(std::string& field, const std::string& value) {
  if (field.empty()) field = value;
}

void merge_info(logs::SessionInfo& known, const logs::SessionInfo& read) {
  if (!read.title.empty()) known.title = read.title;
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
  store.db().execute("INSERT OR REPLACE INTO left_out VALUES (?, ?, FALSE)", session_key, until);
}

Intake::Verdict Intake::screen(PreparedSession& prepared) {
  const Hash key = session_key(prepared.info);
  if (prepared.site->is_excluded) {
    store_->db().execute("INSERT OR IGNORE INTO left_out VALUES (?, ?, TRUE)", key, forever);
    return Verdict::excluded;
  }
  if (prepared.info.is_subagent) {
    const auto parent = find_left_out(
        *store_, session_key({.host = prepared.info.host, .id = prepared.info.parent}));
    if (parent && parent->until == forever && !parent->is_excluded)
      leave_out(*store_, key, forever);
  }
  const std::optional<LeftOut> left_out = find_left_out(*store_, key);
  if (!left_out) return Verdict::taken;
  if (left_out->is_excluded) return Verdict::excluded;
  if (left_out->until == forever) return Verdict::forgotten;

  // An old session that was forgotten, and may have been resumed since.
  std::erase_if(prepared.entries,
                [&](const Entry& entry) { return entry.event.time <= left_out->until; });
  prepared.blocks.clear();
  prepared.info.title.clear();
  return Verdict::taken;
}

Session& Intake::describe(const PreparedSession& prepared) {
  const Hash key = session_key(prepared.info);
  const Hash rules = prepared.site->redactor.version();
  const SessionId id = store_->db().integer("SELECT id FROM sessions WHERE key = ?", key);
  Session& session =
      id != 0 ? ledger_.session(id) : ledger_.add_session({.key = key, .info = prepared.info});
  merge_info(session.info, prepared.info);
  session.rules = session.entries == 0 || session.rules == rules ? rules : 0;
  if (session.workspace == 0) {
    session.workspace = prepared.site->placement.workspace.id;
    if (placed_.insert(prepared.site).second) remember(*store_, prepared.site->placement);
  }
  for (const Entry& entry : prepared.entries) {
    const logs::Event& event = entry.event;
    if (event.kind == logs::EventKind::prompt && session.first_prompt.empty()) {
      session.first_prompt = start_of_prompt(event.text);
    }
    if (event.time == 0) continue;
    session.started = session.started == 0 ? event.time : std::min(session.started, event.time);
    session.ended = std::max(session.ended, event.time);
  }
  return session;
}

bool Intake::reconcile(Session& session, Entry& entry, std::vector<Entry>& accepted) {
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
  if (entry.event.revisable && supersedes(entry.event, ledger_.read(original).event)) {
    ledger_.replace(original, revised(entry, ledger_.read(original)));
  }
  if (original.session == session.id ||
      db.integer("SELECT 1 FROM replays WHERE key = ? AND session = ?", key, session.id) != 0) {
    return false;
  }

  Place replay = here;
  if (came_first(session, ledger_.session(original.session))) {
    const Entry stored = ledger_.read(original);
    if (entry.event.kind == logs::EventKind::model_call) entry.event.tokens = stored.event.tokens;
    ledger_.replace(original, stored.as_replay());
    db.execute("UPDATE originals SET session = ?, position = ? WHERE key = ?", here.session,
               here.position, key);
    replay = original;
  } else {
    entry = entry.as_replay();
  }
  db.execute("INSERT INTO replays VALUES (?, ?, ?)", key, replay.session, replay.position);
  return true;
}

Intake::Verdict Intake::take(PreparedSession prepared) {
  const bool had_entries = !prepared.entries.empty();
  const Verdict verdict = screen(prepared);
  if (verdict != Verdict::taken || (had_entries && prepared.entries.empty())) return verdict;
  Session& session = describe(prepared);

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
  ledger_.append(session, std::move(accepted), std::move(prepared.blocks));
  return verdict;
}

}  // namespace annals::history
