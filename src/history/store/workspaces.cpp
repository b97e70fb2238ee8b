#include "history/store/workspaces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/git/repository.hpp"
#include "base/text.hpp"
#include "events/event.hpp"

namespace annals::history {
namespace {

// Each was a workspace of its own until `git init` was run above it.
void add_older_subfolders(Store& store, const Workspace& repository, Scope& scope) {
  const std::string prefix = repository.path + "/";
  db::Rows rows = store.db().query(
      "SELECT id, path FROM workspaces WHERE NOT is_repository AND remote = '' "
      "AND substr(path, 1, length(?1)) = ?1",
      prefix);
  while (rows.next()) {
    const std::optional<Repository> nearest = find_repository(rows.text(1));
    if (nearest && nearest->root == repository.path) scope.workspaces.push_back(rows.hash(0));
  }
}

// These sessions were redacted without the rules of the repository that they now belong to.
void queue_for_redaction(Store& store, const Scope& scope) {
  store.db().execute("INSERT OR REPLACE INTO redaction_queue SELECT id, TRUE FROM sessions WHERE " +
                     scope.condition());
}

void move_sessions(Store& store, WorkspaceId from, WorkspaceId into) {
  queue_for_redaction(store, {.workspaces = {from}});
  store.db().execute("UPDATE folders SET workspace = ? WHERE workspace = ?", into, from);
  store.db().execute("UPDATE sessions SET workspace = ? WHERE workspace = ?", into, from);
}

}  // namespace

bool Scope::holds(WorkspaceId workspace) const {
  return is_everything || std::ranges::find(workspaces, workspace) != workspaces.end();
}

std::string Scope::condition() const {
  if (is_everything) return "TRUE";
  std::vector<std::string> ids;
  ids.reserve(workspaces.size());
  for (const WorkspaceId id : workspaces)
    ids.push_back(std::to_string(static_cast<std::int64_t>(id)));
  return fmt::format("workspace IN ({})", join(ids, ", "));
}

Scope scope_of(Store& store, const Workspace& workspace) {
  Scope scope{.workspaces = {workspace.id}};
  // What is known only by its path belongs to the first repository that was there.
  const bool is_first_at_path =
      store.db().integer("SELECT 1 FROM workspaces WHERE id = ?1 AND id != ?2",
                         hash_text(workspace.path), workspace.id) == 0;
  if (is_first_at_path) {
    scope.workspaces.push_back(hash_text(hashed_folder(sha256(workspace.path))));
    if (workspace.is_repository) add_older_subfolders(store, workspace, scope);
  }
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
    summaries.push_back({.workspace = {.id = rows.hash(0),
                                       .path = rows.text(1),
                                       .remote = rows.text(2),
                                       .is_repository = rows.integer(3) != 0},
                         .sessions = rows.integer(4),
                         .last_active = rows.integer(5)});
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

std::vector<Workspace> known_workspaces(Store& store) {
  std::vector<Workspace> workspaces;
  for (db::Rows rows = store.db().query("SELECT * FROM workspaces"); rows.next();) {
    Workspace& workspace = workspaces.emplace_back();
    RepositoryIdentity& identity = workspace.identity;
    rows.read(workspace.id, workspace.path, workspace.remote, workspace.is_repository,
              identity.git_folder, identity.created_ns, identity.first_commit,
              identity.folder_born_ns, workspace.since, workspace.seen);
    identity.remote = workspace.remote;
  }
  return workspaces;
}

void save_workspace(Store& store, const Workspace& workspace) {
  db::Database& db = store.db();
  const bool was_known =
      db.integer("SELECT 1 FROM workspaces WHERE id = ? AND is_repository AND remote = ?",
                 workspace.id, workspace.remote) != 0;
  const bool was_repository =
      db.integer("SELECT is_repository FROM workspaces WHERE id = ?", workspace.id) != 0;
  const RepositoryIdentity& identity = workspace.identity;
  // ?4 is is_repository. A plain folder never overwrites a repository, or a row that has a remote.
  db.execute(
      "INSERT INTO workspaces VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) "
      "ON CONFLICT(id) DO UPDATE SET path = ?2, remote = ?3, is_repository = ?4, git_folder = ?5, "
      "created_ns = ?6, first_commit = ?7, since = ?9, seen = max(seen, ?10), "
      "folder_born_ns = iif(?4 OR ?8 != 0, ?8, folder_born_ns) "
      "WHERE ?4 OR (NOT is_repository AND remote = '')",
      workspace.id, workspace.path, workspace.remote, workspace.is_repository, identity.git_folder,
      identity.created_ns, identity.first_commit, identity.folder_born_ns, workspace.since,
      workspace.seen);
  if (was_known || !workspace.is_repository) return;

  // A new repository, or a new remote, brings stored sessions into its scope.
  Scope newcomers = scope_of(store, workspace);
  if (was_repository) std::erase(newcomers.workspaces, workspace.id);
  queue_for_redaction(store, newcomers);
}

void merge_workspace(Store& store, WorkspaceId from, WorkspaceId into) {
  store.db().execute(
      "INSERT INTO folders VALUES (?, ?, TRUE) "
      "ON CONFLICT(key) DO UPDATE SET workspace = excluded.workspace, is_merged = TRUE",
      from, into);
  identify_merged_workspaces(store);
  move_sessions(store, from, into);
}

void identify_merged_workspaces(Store& store) {
  // Give each merged path a row. Then, where that has no identity, copy its target's.
  store.db().execute(
      "INSERT OR IGNORE INTO workspaces(id, path, remote, is_repository) "
      "SELECT key, '', '', FALSE FROM folders WHERE is_merged");
  store.db().execute(
      "UPDATE workspaces AS old SET is_repository = TRUE, created_ns = target.created_ns, "
      "first_commit = target.first_commit, folder_born_ns = 0, "
      "remote = iif(old.remote = '', target.remote, old.remote) "
      "FROM folders JOIN workspaces target ON target.id = folders.workspace "
      "WHERE is_merged AND key = old.id AND old.created_ns = 0 AND old.first_commit = '' "
      "AND target.is_repository");
}

void adopt_orphans(Store& store) {
  std::vector<std::pair<WorkspaceId, WorkspaceId>> moves;
  for (db::Rows rows = store.db().query(
           "SELECT orphan.id, min(home.id) FROM workspaces orphan JOIN workspaces home "
           "ON home.remote = orphan.remote AND home.is_repository "
           "AND home.id NOT IN (SELECT key FROM folders WHERE is_merged) "
           "WHERE NOT orphan.is_repository AND orphan.remote != '' "
           "AND orphan.id NOT IN (SELECT key FROM folders WHERE is_merged) GROUP BY orphan.id "
           "HAVING count(*) = 1");  // Between two clones it stays in the scope of both.
       rows.next();) {
    moves.emplace_back(rows.hash(0), rows.hash(1));
  }
  for (const auto& [orphan, home] : moves) {
    move_sessions(store, orphan, home);
    store.db().execute("DELETE FROM workspaces WHERE id = ?", orphan);
  }
}

}  // namespace annals::history
