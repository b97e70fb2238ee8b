#include "history/store/sessions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "events/titles.hpp"
#include "hosts/hosts.hpp"

namespace annals::history {
namespace {

constexpr std::size_t shortest_id = 8;

// Selects a session, its root and its workspace's path. On a server the root is the table's last
// column; locally it is the workspace's path.
std::string select_whole(Store& store, std::string_view condition) {
  return fmt::format(
      "SELECT s.*, {}w.path FROM sessions s LEFT JOIN workspaces w ON w.id = workspace WHERE {}",
      store.db().server() != nullptr ? "" : "w.path, ", condition);
}

// In the table's order, after `id`.
template <class ASession, class Visit>
auto with_columns(ASession& session, Visit visit) {
  auto& info = session.info;
  return visit(session.key, session.workspace, session.started, session.ended, session.entries,
               session.events, session.searchable, session.words, session.prompts,
               session.tool_calls, session.rules, info.created, info.is_subagent, info.host,
               info.id, info.parent, info.agent_type, info.cwd, info.remote, info.branch,
               info.title, session.derived_title);
}

Session session_from(const db::Rows& row) {
  Session session;
  with_columns(session, [&](auto&... columns) {
    row.read(session.id, columns..., session.root, session.workspace_path);
  });
  return session;
}

Session latest_session(Store& store, const Scope& scope) {
  db::Rows row = store.db().query(select_whole(
      store, scope.condition() +
                 " AND entries > 0 AND is_subagent = 0 ORDER BY ended DESC, key DESC LIMIT 1"));
  if (row.next()) return session_from(row);
  if (scope.is_everything) {
    throw Error(ErrorCode::not_found, "there is no session yet",
                "annals doctor shows where logs are looked for");
  }
  throw Error(ErrorCode::not_found, "this workspace has no session yet",
              "--all-workspaces looks everywhere");
}

// Of at least `length` characters. Ending inside a group of a UUID, or inside a word, reads badly.
std::string readable_prefix(const std::string& id, std::size_t length) {
  const std::size_t group_end = std::min(id.find('-', length), id.size());
  return std::string(first_characters(id, group_end <= length + 4 ? group_end : length));
}

}  // namespace

Hash session_key(const SessionInfo& info) { return hash_text(info.id, hash_text(info.host)); }

Hash parent_key_of(const SessionInfo& info) {
  return session_key({.host = info.host, .id = info.parent});
}

void Session::count(const Entry& entry, std::int64_t sign) {
  events += entry.is_numbered() ? sign : 0;
  if (entry.is_replay) return;
  searchable += entry.is_searchable() ? sign : 0;
  words += sign * entry.words;
  prompts += entry.event.kind == EventKind::prompt ? sign : 0;
  tool_calls += entry.event.kind == EventKind::tool_call ? sign : 0;
}

const std::string& Session::title() const {
  return is_placeholder_title(info.title) && !derived_title.empty() ? derived_title : info.title;
}

Session load_session(Store& store, SessionId id) {
  db::Rows row = store.db().query(select_whole(store, "s.id = ?"), id);
  if (!row.next()) throw Error(ErrorCode::damaged, "a stored session is missing");
  return session_from(row);
}

std::optional<Session> find_session_by_key(Store& store, Hash key) {
  db::Rows row = store.db().query(select_whole(store, "key = ?"), key);
  return row.next() ? std::optional(session_from(row)) : std::nullopt;
}

Session find_session(Store& store, const Scope& scope, std::string_view prefix) {
  // HOST:ID tells apart two hosts' sessions of one id.
  db::Rows rows = store.db().query(
      select_whole(store,
                   scope.condition() +
                       " AND entries > 0 AND ?1 != '' AND (substr(name, 1, length(?1)) = ?1 OR "
                       "host || ':' || name = ?1) ORDER BY name != ?1, ended DESC LIMIT 6"),
      prefix);
  std::vector<Session> found;
  while (rows.next()) found.push_back(session_from(rows));
  const bool is_whole_id = !found.empty() && found[0].info.id == prefix;
  if (prefix == latest_session_name && !is_whole_id) return latest_session(store, scope);
  if (found.empty()) {
    throw Error(
        ErrorCode::not_found,
        fmt::format("no session {} \"{}\"",
                    scope.is_everything ? "starts with" : "of this workspace starts with", prefix),
        scope.is_everything ? "annals sessions --all-workspaces lists them"
                            : "annals sessions lists them; --all-workspaces looks everywhere");
  }
  // An exact match sorts first, and wins over longer ids that start with it.
  if (found.size() == 1 || (is_whole_id && found[1].info.id != prefix)) return found[0];

  std::vector<std::string> ids;
  ids.reserve(found.size());
  for (const Session& session : found) {
    ids.push_back((session.info.id == prefix ? session.info.host + ":" : "") + session.info.id);
  }
  throw Error(ErrorCode::ambiguous, fmt::format("several sessions start with \"{}\"", prefix),
              "name one of them, such as " + join(ids, ", "));
}

std::string short_id(Store& store, const Session& session) {
  const std::string& id = session.info.id;
  std::size_t length = shortest_id;
  // Only the ids just before and after it in sorted order can force a longer prefix.
  const std::string start = id.substr(0, id.size() > length ? character_start(id, length) : length);
  db::Rows neighbours = store.db().query(
      "SELECT max(name) FROM sessions WHERE name >= ?2 AND name < ?1 UNION ALL "
      "SELECT min(name) FROM sessions WHERE name > ?1 AND name < ?3",
      id, start, start + "\U0010FFFF");
  while (neighbours.next()) {
    const std::string_view other = neighbours.bytes(0);
    const auto shared = std::ranges::mismatch(id, other).in1 - id.begin();
    length = std::max(length, static_cast<std::size_t>(shared) + 1);
  }
  return readable_prefix(id, length);
}

std::string short_id_within(Store& store, const Scope& scope, const std::string& id) {
  const std::string prefix = readable_prefix(id, shortest_id);
  const std::int64_t sharing = store.db().integer(
      fmt::format("SELECT count(*) FROM sessions WHERE {} AND name >= ? AND name < ?",
                  scope.condition()),
      prefix, prefix + "\U0010FFFF");
  return sharing > 1 ? id : prefix;
}

std::vector<SessionId> sessions_named(Store& store, const Scope& scope, const std::string& id) {
  return store.db().integers(
      fmt::format("SELECT id FROM sessions WHERE {} AND name = ?", scope.condition()), id);
}

Tokens tokens_of(Store& store, SessionId session) {
  Tokens tokens;
  db::Rows rows = store.db().query(
      "SELECT input, output, cache_read, cache_write FROM usage WHERE session = ?", session);
  while (rows.next())
    tokens += {rows.integer(0), rows.integer(1), rows.integer(2), rows.integer(3)};
  return tokens;
}

bool is_from_elsewhere(Store& store, const Session& session) {
  const hosts::Host* host = hosts::host_named(session.info.host);
  return host == nullptr || !host->log_in_workspace.empty() ||
         store.db().integer("SELECT count(*) FROM copied_sessions WHERE session = ?", session.id) >
             0;
}

std::vector<std::string> stored_hosts(Store& store, const Scope& scope) {
  std::vector<std::string> hosts;
  db::Rows rows = store.db().query(
      fmt::format("SELECT DISTINCT host FROM sessions WHERE {} AND entries > 0 ORDER BY host",
                  scope.condition()));
  while (rows.next()) hosts.push_back(rows.text(0));
  return hosts;
}

std::vector<SessionSize> select_sessions(Store& store, const SessionFilter& filter) {
  db::Rows rows = store.db().query(
      fmt::format(
          "SELECT id, searchable, words, ended, key FROM sessions WHERE {} AND entries > 0 "
          "AND ?1 IN ('', host) AND ?2 IN (0, id) AND ended >= ?3 AND started < ?4 "
          "AND ?6 IN ('', parent) {} "
          // A session that switched has the later branches at the end of its rates' labels.
          "AND (?5 IN ('', branch) OR EXISTS (SELECT 1 FROM usage WHERE session = sessions.id AND "
          "substr(model, length(model) - length(?5) - 6) = 'branch=' || ?5))",
          filter.scope.condition(), filter.leaves_out_subagents ? "AND is_subagent = 0" : ""),
      filter.host, filter.only, filter.since,
      filter.until != 0 ? filter.until : std::numeric_limits<Time>::max(), filter.branch,
      filter.parent);
  // Sorting here is quicker than in SQL. The key breaks ties whatever the order of import.
  struct Found {
    std::pair<Time, Hash> recency;
    SessionSize size;
  };
  std::vector<Found> found;
  while (rows.next()) {
    found.push_back(
        {.recency = {rows.integer(3), rows.hash(4)},
         .size = {.id = rows.integer(0), .searchable = rows.integer(1), .words = rows.integer(2)}});
  }
  std::ranges::sort(found, [](const Found& a, const Found& b) { return a.recency > b.recency; });
  std::vector<SessionSize> sessions;
  sessions.reserve(found.size());
  for (const Found& one : found) sessions.push_back(one.size);
  return sessions;
}

Time first_activity(Store& store) {
  return store.db().integer("SELECT coalesce(min(started), 0) FROM sessions WHERE started > 0");
}

Time last_activity_of(Store& store, const std::string& name) {
  return store.db().integer(
      "SELECT max(ended) FROM sessions WHERE name = ?1 OR (parent = ?1 AND is_subagent != 0)",
      name);
}

std::vector<SessionId> subagent_ids(Store& store, const std::string& parent) {
  return store.db().integers(
      "SELECT id FROM sessions WHERE parent = ? AND is_subagent != 0 ORDER BY id", parent);
}

void save_session(Store& store, Session& session) {
  db::Database& db = store.db();
  if (session.id == 0) session.id = db.integer("SELECT max(id) FROM sessions") + 1;
  db.execute("DELETE FROM sessions WHERE id = ?", session.id);
  with_columns(session, [&](const auto&... columns) {
    db.execute("INSERT INTO sessions VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
               session.id, columns...);
  });
}

}  // namespace annals::history
