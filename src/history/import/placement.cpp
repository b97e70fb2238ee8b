#include "history/import/placement.hpp"

#include <algorithm>

#include "events/event.hpp"

namespace annals::history {

WorkspaceResolver::WorkspaceResolver(Store& store, const Workspace& caller)
    : workspaces_(known_workspaces(store)) {
  for (db::Rows rows = store.db().query("SELECT * FROM folders"); rows.next();) {
    folders_[rows.hash(0)] = {rows.hash(1), rows.integer(2) != 0};
  }
  if (caller.id != 0) {
    std::erase_if(workspaces_, [&](const Workspace& known) { return known.id == caller.id; });
    workspaces_.push_back(caller);
  }
  for (const Workspace& known : workspaces_)
    identities_.push_back({known.id, known.path, known.identity});
}

std::optional<Workspace> WorkspaceResolver::workspace_with(WorkspaceId id) const {
  const auto found = std::ranges::find(workspaces_, id, &Workspace::id);
  return found != workspaces_.end() ? std::optional(*found) : std::nullopt;
}

std::optional<Workspace> WorkspaceResolver::remembered(Hash folder, bool merged_only) const {
  const auto found = folders_.find(folder);
  if (found == folders_.end() || (merged_only && !found->second.is_merged)) return std::nullopt;
  return workspace_with(found->second.workspace);
}

Placement WorkspaceResolver::place_in(const Repository& repository) const {
  const RepositoryIdentity identity = identity_of(repository);
  Workspace own{.id = id_of(repository, identity, identities_),
                .path = repository.root,
                .remote = identity.remote,
                .is_repository = true,
                .identity = identity};
  // From a linked worktree, only the store knows where a separate git folder's main one is.
  if (const auto known = workspace_with(own.id); known && repository.root == repository.git_folder)
    own.path = known->path;
  return {.workspace = remembered(own.id, true).value_or(own),
          .folders = {hash_text(repository.checkout), hash_text(repository.root)},
          .checkout = repository.checkout,
          .remotes = remotes_of(repository)};
}

Placement WorkspaceResolver::place(const std::string& folder,
                                   std::string_view logged_remote) const {
  if (folder.empty()) return {};
  // A path from another kind of system means nothing here.
  const std::string path = folder.starts_with('/') ? real_path(folder) : folder;

  std::string_view existing = path;
  for (; !existing.empty(); existing = parent_folder(existing)) {
    if (existing.starts_with('/') && is_folder(std::string(existing))) break;
    if (const auto known = remembered(hash_text(existing), false)) return {*known};
  }
  const bool is_gone = existing != path;

  if (const auto repository = find_repository(std::string(existing))) return place_in(*repository);
  Workspace own{hash_text(path), path, is_gone ? normalise_remote(logged_remote) : ""};
  own.identity.remote = own.remote;
  return {remembered(own.id, false).value_or(own)};
}

std::optional<Workspace> WorkspaceResolver::earlier_workspace(
    const Placement& present, Time began, std::string_view logged_remote) const {
  constexpr std::int64_t ns_a_ms = 1'000'000;
  const Workspace& now_there = present.workspace;
  if (began == 0 || began >= now_there.identity.created_ns / ns_a_ms) return std::nullopt;
  const std::string remote = normalise_remote(logged_remote);
  if (present.checkout.empty() || std::ranges::count(present.remotes, remote) > 0)
    return std::nullopt;
  const bool names_another =
      names_server(remote) && std::ranges::any_of(present.remotes, names_server);

  const Workspace* latest = nullptr;
  for (const Workspace& known : workspaces_) {
    if (known.path != now_there.path || known.id == now_there.id) continue;
    const bool fits = names_another ? known.remote == remote : known.is_repository;
    const std::int64_t created_ns = known.identity.created_ns;
    const bool is_nearer = latest == nullptr || (created_ns > latest->identity.created_ns &&
                                                 created_ns / ns_a_ms <= began);
    if (fits && is_nearer) latest = &known;
  }
  if (latest != nullptr) return remembered(latest->id, true).value_or(*latest);
  if (!names_another) return std::nullopt;
  return Workspace{.id = hash_text(remote, hash_text(now_there.path)),
                   .path = now_there.path,
                   .remote = remote,
                   .identity = {.remote = remote}};
}

std::vector<std::string> WorkspaceResolver::governing_folders(const Workspace& workspace) const {
  std::vector<std::string> folders{workspace.path};
  if (workspace.is_repository) return folders;
  const bool is_hashed = workspace.path.starts_with(hashed_folder(""));
  for (const Workspace& known : workspaces_) {
    const bool has_its_remote = !workspace.remote.empty() && known.remote == workspace.remote;
    if ((known.is_repository && (has_its_remote || is_within(workspace.path, known.path))) ||
        (is_hashed && hashed_folder(sha256(known.path)) == workspace.path))
      folders.push_back(known.path);
  }
  std::ranges::sort(folders);
  return folders;
}

void remember(Store& store, const Placement& placement) {
  if (placement.workspace.id == 0) return;
  save_workspace(store, placement.workspace);
  for (const Hash folder : placement.folders) {
    store.db().execute(
        "INSERT INTO folders VALUES (?, ?, FALSE) "
        "ON CONFLICT(key) DO UPDATE SET workspace = excluded.workspace WHERE NOT is_merged",
        folder, placement.workspace.id);
  }
}

}  // namespace annals::history
