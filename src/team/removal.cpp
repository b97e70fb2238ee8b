#include "team/removal.hpp"

#include <algorithm>

#include "team/server.hpp"

namespace annals::team {
namespace {

constexpr std::size_t blocks_a_statement = 2000;

std::vector<std::int64_t> keys_of(const std::vector<Removal>& removals) {
  std::vector<std::int64_t> keys;
  keys.reserve(removals.size());
  for (const Removal& removal : removals) keys.push_back(static_cast<std::int64_t>(removal.key));
  return keys;
}

// Adds subagents that only the server knows: the session may have continued on another machine.
std::vector<Removal> with_subagents_there(db::Database& db, std::vector<Removal> removals) {
  std::map<Hash, Time> untils;
  for (const auto& [key, until] : removals) untils[key] = until;
  for (std::vector<Removal> parents = removals; !parents.empty();) {
    std::vector<Removal> children;
    for (db::Rows rows = db.query(
             "SELECT child.key, p.key FROM sessions p JOIN sessions child ON child.parent = p.name "
             "AND child.host = p.host WHERE child.is_subagent != 0 AND p.key = ANY(?)",
             keys_of(parents));
         rows.next();) {
      const Removal child{.key = rows.hash(0), .until = untils.at(rows.hash(1))};
      if (untils.emplace(child.key, child.until).second) children.push_back(child);
    }
    removals.insert(removals.end(), children.begin(), children.end());
    parents = std::move(children);
  }
  return removals;
}

void remove_from_entered(db::Database& db, const std::vector<Removal>& named) {
  db::Transaction transaction = db.write();
  const std::vector<Removal> removals = with_subagents_there(db, named);
  std::vector<std::int64_t> untils(removals.size());
  std::ranges::transform(removals, untils.begin(), &Removal::until);
  // Record the removal first, so that later pushes honour it.
  db.execute(
      "INSERT INTO annals_data.forgotten(key, until) SELECT key, max(until) FROM unnest(?, ?) AS "
      "given(key, until) GROUP BY key "
      "ON CONFLICT (workspace, key) DO UPDATE SET until = greatest(forgotten.until, "
      "excluded.until)",
      keys_of(removals), untils);
  const std::vector<history::SessionId> ids = db.integers(
      "SELECT id FROM sessions JOIN forgotten USING (key) WHERE key = ANY(?) AND ended <= until",
      keys_of(removals));
  delete_blocks(db, db.integers("SELECT id FROM blocks WHERE session = ANY(?)", ids));
  delete_session_rows(db, ids);
  // The workspace's name goes with its last session.
  db.execute(
      "DELETE FROM annals_data.workspaces WHERE workspace = "
      "current_setting('annals.workspace')::bigint AND NOT EXISTS (SELECT FROM sessions)");
  transaction.commit();
}

}  // namespace

void delete_blocks(db::Database& server, const std::vector<history::BlockId>& ids) {
  for (std::size_t at = 0; at < ids.size(); at += blocks_a_statement) {
    const std::span some =
        std::span(ids).subspan(at, std::min(blocks_a_statement, ids.size() - at));
    for (const char* sql :
         {"DELETE FROM words WHERE block = ANY(?)", "DELETE FROM block_bodies WHERE id = ANY(?)",
          "DELETE FROM blocks WHERE id = ANY(?)"})
      server.execute(sql, std::vector(some.begin(), some.end()));
  }
}

void delete_inherited(db::Database& server, const std::vector<history::SessionId>& forks) {
  std::vector<history::SessionId> negated(forks.size());
  std::ranges::transform(forks, negated.begin(), std::negate());
  delete_blocks(server, server.integers("SELECT id FROM blocks WHERE session = ANY(?)", negated));
  server.execute("DELETE FROM originals WHERE session = ANY(?)", negated);
}

void delete_session_rows(db::Database& server, const std::vector<history::SessionId>& ids) {
  if (ids.empty()) return;
  delete_inherited(server, ids);
  server.execute("DELETE FROM usage WHERE session = ANY(?)", ids);
  server.execute(
      "DELETE FROM annals_data.sessions WHERE workspace = "
      "current_setting('annals.workspace')::bigint AND id = ANY(?)",
      ids);
}

void remove_sessions(history::Store& server, const RemovalsByWorkspace& removals) {
  for (const auto& [workspace, own] : removals) {
    enter(*server.db().server(), workspace);
    remove_from_entered(server.db(), own);
  }
}

void remove_everywhere(history::Store& server, const std::vector<Removal>& removals, Hash own) {
  db::Database& db = server.db();
  see_all_workspaces(*db.server());
  RemovalsByWorkspace by_workspace;
  std::map<Hash, Time> untils;
  for (const auto& [key, until] : removals) untils[key] = until;
  db.for_each_with("SELECT workspace, key FROM sessions WHERE key", keys_of(removals),
                   [&](const db::Rows& row) {
                     by_workspace[row.hash(0)].push_back({row.hash(1), untils[row.hash(1)]});
                   });
  if (access_to(*db.server(), own) == Access::write) by_workspace[own] = removals;
  remove_sessions(server, by_workspace);
}

}  // namespace annals::team
