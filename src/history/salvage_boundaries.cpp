#include "history/salvage_boundaries.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "history/import/deduplicator.hpp"
#include "history/import/exclusions.hpp"
#include "history/import/placement.hpp"
#include "history/redaction.hpp"

namespace annals::history {
namespace {

// By their ids, the folders in which the sessions of workspaces without a row ran.
std::map<WorkspaceId, std::vector<SessionInfo>> lost_workspaces(Store& store) {
  std::map<WorkspaceId, std::vector<SessionInfo>> lost;
  for (db::Rows rows = store.db().query(
           "SELECT DISTINCT workspace, cwd, remote FROM sessions WHERE workspace != 0 "
           "AND cwd != '' AND workspace NOT IN (SELECT id FROM workspaces) ORDER BY length(cwd)");
       rows.next();) {
    SessionInfo& info = lost[rows.hash(0)].emplace_back();
    info.cwd = rows.text(1);
    info.remote = rows.text(2);
  }
  return lost;
}

std::optional<Workspace> find_by_id(WorkspaceId id, const SessionInfo& session,
                                    const WorkspaceResolver& resolver) {
  Workspace present = resolver.place(session.cwd, session.remote).workspace;
  if (present.is_repository && successor_id(present.path, present.identity) == id) present.id = id;
  if (present.id == id) return present;
  // It may be gone, or have become a part of a repository.
  for (std::string_view above = session.cwd; !above.empty(); above = parent_folder(above)) {
    if (hash_text(above) == id) return Workspace{.id = id, .path = std::string(above)};
  }
  return std::nullopt;
}

// Whether the sessions ran in a repository that was at this path before the present one.
bool was_replaced(Store& store, const Workspace& present, const SessionInfo& session,
                  const WorkspaceResolver& resolver) {
  const WorkspaceId successor = successor_id(present.path, present.identity);
  if (present.id == successor) return false;
  if (store.db().integer("SELECT 1 FROM sessions WHERE workspace = ?", successor) != 0) return true;
  const std::string logged = normalise_remote(session.remote);
  return names_server(logged) && names_server(present.remote) &&
         std::ranges::count(resolver.place(session.cwd).remotes, logged) == 0;
}

Workspace rebuilt_workspace(Store& store, WorkspaceId id, const std::vector<SessionInfo>& sessions,
                            const WorkspaceResolver& resolver) {
  for (const SessionInfo& session : sessions) {
    const std::optional<Workspace> found = find_by_id(id, session, resolver);
    if (!found) continue;
    if (!found->is_repository || !was_replaced(store, *found, session, resolver)) return *found;
    // Its identity is lost. A first commit of zeros keeps it from being taken for the present one.
    return {.id = id,
            .path = found->path,
            .remote = normalise_remote(session.remote),
            .identity = {.first_commit = std::string(40, '0')}};
  }
  // As an orphan, which a repository with the same remote adopts.
  const SessionInfo& topmost = sessions.front();
  return {.id = id, .path = topmost.cwd, .remote = normalise_remote(topmost.remote)};
}

}  // namespace

std::string restore_forgotten(Store& store, const db::Damage& damage) {
  db::Database& db = store.db();
  std::vector<std::int64_t> missing;
  if (damage.touches("left_out")) {
    missing = db.integers(
        "SELECT DISTINCT session_key FROM sources WHERE session_key != 0 AND NOT has_excluded "
        "AND session_key NOT IN (SELECT key FROM sessions WHERE key IS NOT NULL "
        "UNION ALL SELECT key FROM left_out)");
  }
  for (const std::int64_t key : missing) leave_out(store, static_cast<Hash>(key), forever);
  // The keys that keep their events out of forks are learnt again from their logs.
  if (damage.touches("originals")) {
    db.execute(
        "UPDATE sources SET stamp = 0, position = x'' "
        "WHERE session_key IN (SELECT key FROM left_out)");
  }
  if (db.integer("SELECT 1 FROM left_out UNION ALL SELECT 1 FROM originals WHERE session = ?",
                 nobody) != 0)
    store.set("has_forgotten", 1);

  if (damage.touches("left_out") && damage.touches("sources"))
    return "which sessions were forgotten; some may be imported again";
  if (missing.empty()) return {};
  return fmt::format("how long {} should stay out, which is now for good",
                     counted(std::ssize(missing), "forgotten session"));
}

std::string restore_exclusions(Store& store, const db::Damage& damage) {
  // Format 2 lists them with the forgotten sessions.
  const bool is_damaged = damage.touches("exclusions") || damage.touches("left_out");
  if (store.config().excluded_folders.empty() || !(is_damaged || damage.has_lost_change)) return {};
  const std::vector<std::int64_t> missing = store.db().integers(
      "SELECT DISTINCT session_key FROM sources WHERE session_key != 0 AND has_excluded "
      "AND session_key NOT IN (SELECT key FROM exclusions)");
  for (const std::int64_t key : missing) exclude_for_unknown_reason(store, static_cast<Hash>(key));

  if (damage.touches("exclusions") && damage.touches("sources"))
    return "which sessions were excluded; those of folders that are gone may be imported";
  if (missing.empty()) return {};
  return fmt::format("which pattern excluded {}; removing any has their logs judged again",
                     counted(std::ssize(missing), "session"));
}

std::string restore_workspaces(Store& store) {
  const std::map<WorkspaceId, std::vector<SessionInfo>> lost = lost_workspaces(store);
  if (lost.empty()) return {};
  const WorkspaceResolver resolver(store);
  for (const auto& [id, sessions] : lost) {
    Workspace workspace = rebuilt_workspace(store, id, sessions, resolver);
    const redact::Redactor redactor = redactor_for(store.config(), workspace.path);
    redactor.apply(workspace.path);
    redactor.apply(workspace.remote);
    save_workspace(store, workspace);
  }
  return fmt::format("the paths of {}, which were rebuilt from their sessions' folders",
                     counted(std::ssize(lost), "workspace"));
}

}  // namespace annals::history
