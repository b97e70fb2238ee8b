#include "history/workspaces.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/repository.hpp"
#include "base/text.hpp"
#include "logs/event.hpp"

namespace annals::history {
namespace {

// Each was a workspace of its own until `git init` was run above it.
void add_older_subfolders(Store& store, const Workspace& repository, Scope& scope) {
  const std::string prefix = repository.path + "/";
  db::Rows rows = store.db().query(
      "SELECT id, path FROM workspaces WHERE NOT is_repository AND substr(path, 1, length(?1)) = "
      "?1",
      prefix);
  while (rows.next()) {
    const std::optional<Repository> nearest = find_repository(rows.text(1));
    if (nearest && nearest->root == repository.path) scope.workspaces.push_back(rows.hash(0));
  }
}

std::int64_t move_sessions(Store& store, WorkspaceId from, WorkspaceId into) {
  db::Database& db = store.db();
  db.execute("UPDATE folders SET workspace = ? WHERE workspace = ?", into, from);
  db.execute("DELETE FROM workspaces WHERE id = ?", from);
  return db.execute("UPDATE sessions SET workspace = ? WHERE workspace = ?", into, from);
}

}  // namespace

std::string Scope::condition() const {
  if (is_everything) return "TRUE";
  std::vector<std::string> ids;
  ids.reserve(workspaces.size());
  for (const WorkspaceId id : workspaces)
    ids.push_back(std::to_string(static_cast<std::int64_t>(id)));
  return fmt::format("workspace IN ({})", join(ids, ", "));
}

Scope scope_of(Store& store, const Workspace& workspace) {
  Scope scope{.workspaces = {workspace.id, hash_text(logs::hashed_folder(sha256(workspace.path)))}};
  if (workspace.is_repository) add_older_subfolders(store, workspace, scope);
  if (workspace.remote.empty()) return scope;
  db::Rows rows = store.db().query(
      "SELECT id FROM workspaces WHERE remote = ? AND NOT is_repository", workspace.remote);
  while (rows.next()) scope.workspaces.push_back(rows.hash(0));
  return scope;
}

std::vector<WorkspaceSummary> list_workspaces(Store& store) {
  std::vector<WorkspaceSummary> summaries;
  db::Rows rows = store.db().query(
      "SELECT workspace, path, w.remote, is_repository, count(*), max(ended) "
      "FROM sessions LEFT JOIN workspaces w ON w.id = workspace WHERE entries > 0 "
      "GROUP BY 1, 2, 3, 4 ORDER BY max(ended) DESC, path");
  while (rows.next()) {
    summaries.push_back({{rows.hash(0), rows.text(1), rows.text(2), rows.integer(3) != 0},
                         rows.integer(4),
                         rows.integer(5)});
  }
  return summaries;
}

std::int64_t count_workspaces_outside(Store& store, const Scope& scope) {
  // A connection to a server sees only its own scope's sessions.
  const char* const known = store.db().server() != nullptr
                                ? "SELECT id AS workspace FROM workspaces"
                                : "SELECT DISTINCT workspace FROM sessions WHERE entries > 0";
  return store.db().integer(
      fmt::format("SELECT count(*) FROM ({}) known WHERE NOT ({})", known, scope.condition()));
}

void save_workspace(Store& store, const Workspace& workspace) {
  store.db().execute(
      "INSERT INTO workspaces VALUES (?, ?, ?, ?) ON CONFLICT(id) DO UPDATE "
      "SET remote = excluded.remote, is_repository = excluded.is_repository "
      "WHERE excluded.is_repository OR (NOT is_repository AND remote = '')",
      workspace.id, workspace.path, workspace.remote, workspace.is_repository);
}

std::int64_t merge_workspace(Store& store, WorkspaceId from, WorkspaceId into) {
  store.db().execute(
      "INSERT INTO folders VALUES (?, ?, TRUE) "
      "ON CONFLICT(key) DO UPDATE SET workspace = excluded.workspace, is_merged = TRUE",
      from, into);
  return move_sessions(store, from, into);
}

void adopt_orphans(Store& store) {
  std::vector<std::pair<WorkspaceId, WorkspaceId>> moves;
  for (db::Rows rows = store.db().query(
           "SELECT orphan.id, min(home.id) FROM workspaces orphan JOIN workspaces home "
           "ON home.remote = orphan.remote AND home.is_repository "
           "WHERE NOT orphan.is_repository AND orphan.remote != '' GROUP BY orphan.id "
           "HAVING count(*) = 1");  // Between two clones it stays in the scope of both.
       rows.next();) {
    moves.emplace_back(rows.hash(0), rows.hash(1));
  }
  for (const auto& [orphan, home] : moves) move_sessions(store, orphan, home);
}

}  // namespace annals::history
