#include "history/import/placement.hpp"

#include <algorithm>

#include "events/event.hpp"

namespace annals::history {
namespace {

// As opposed to a folder that only logs have named.
bool was_ever_found(const Workspace& workspace) {
  return workspace.is_repository || workspace.identity.folder_born_ns != 0;
}

// For sessions from a time when either of two repositories may have been at `path`.
Workspace undecided_at(const std::string& path) {
  const std::string name = path + "/(unknown repository)";
  return {.id = hash_text(name), .path = name};
}

}  // namespace

WorkspaceResolver::WorkspaceResolver(Store& store, const Workspace& caller)
    : workspaces_(known_workspaces(store)) {
  for (db::Rows rows = store.db().query("SELECT * FROM folders"); rows.next();) {
    folders_[rows.hash(0)] = {.workspace = rows.hash(1), .is_merged = rows.integer(2) != 0};
  }
  if (caller.id != 0) {
    std::erase_if(workspaces_, [&](const Workspace& known) { return known.id == caller.id; });
    workspaces_.push_back(caller);
  }
  for (const Workspace& known : workspaces_)
    identities_.push_back({known.id, known.path, known.identity, known.seen});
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

Time WorkspaceResolver::arrival_of(const Workspace& present) const {
  std::optional<Time> other_seen;
  for (const Workspace& known : workspaces_) {
    if (known.path == present.path && known.id != present.id && was_ever_found(known))
      other_seen = std::max(other_seen.value_or(0), known.seen);
  }
  const std::optional<Workspace> stored = workspace_with(present.id);
  if (stored && stored->since != 0 && stored->seen >= other_seen.value_or(0)) return stored->since;

  const Time created = present.identity.created_ns / ns_a_ms;
  if (!other_seen) return created;
  // A copy that was made elsewhere came no later than the last change to its folder.
  const FolderTimes times = times_of_folder(present.path);
  const bool was_moved_here = created < *other_seen || times.changed_ns > times.modified_ns;
  return was_moved_here ? times.changed_ns / ns_a_ms : created;
}

Placement WorkspaceResolver::place_in(const Repository& repository) const {
  const RepositoryIdentity identity = identity_of(repository);
  Workspace own{.id = id_of(repository, identity, identities_),
                .path = repository.root,
                .remote = identity.remote,
                .is_repository = true,
                .identity = identity,
                .seen = now()};
  // From a linked worktree, only the store knows where a separate git folder's main one is.
  if (const auto known = workspace_with(own.id); known && repository.root == repository.git_folder)
    own.path = known->path;
  own.since = arrival_of(own);

  Workspace workspace = remembered(own.id, /*merged_only=*/true).value_or(own);
  const bool has_moved_back = workspace.id != own.id && identity.created_ns != 0 &&
                              workspace.identity.created_ns == identity.created_ns &&
                              !is_folder(workspace.path);
  if (has_moved_back) workspace.path = own.path;
  return {.workspace = std::move(workspace),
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
    if (const auto known = remembered(hash_text(existing), /*merged_only=*/false)) return {*known};
  }
  const bool is_gone = existing != path;

  if (const auto repository = find_repository(std::string(existing))) return place_in(*repository);
  Workspace own{.id = hash_text(path),
                .path = path,
                .remote = is_gone ? normalise_remote(logged_remote) : ""};
  if (!is_gone) {
    own.identity = identity_of_plain_folder(path);
    own.seen = now();
  }
  own.identity.remote = own.remote;
  return {remembered(own.id, /*merged_only=*/false).value_or(own)};
}

std::optional<Workspace> WorkspaceResolver::earlier_workspace(
    const Placement& present, Time began, std::string_view logged_remote) const {
  const Workspace& now_there = present.workspace;
  if (began == 0 || began >= now_there.since) return std::nullopt;
  const std::string remote = normalise_remote(logged_remote);
  if (present.checkout.empty() || std::ranges::count(present.remotes, remote) > 0)
    return std::nullopt;
  const bool names_another =
      names_server(remote) && std::ranges::any_of(present.remotes, names_server);

  const Workspace* latest = nullptr;
  for (const Workspace& known : workspaces_) {
    if (known.path != now_there.path || known.id == now_there.id) continue;
    const bool fits = names_another ? known.remote == remote : was_ever_found(known);
    const bool is_nearer =
        latest == nullptr ||
        (known.since <= began && (known.since > latest->since || latest->since > began));
    if (fits && is_nearer) latest = &known;
  }
  if (latest != nullptr) {
    const Workspace earlier = remembered(latest->id, /*merged_only=*/true).value_or(*latest);
    const bool could_be_present = !names_another && earlier.id != now_there.id &&
                                  now_there.identity.created_ns / ns_a_ms <= began;
    const bool was_there_then = latest->since <= began && began <= latest->seen;
    return could_be_present && !was_there_then ? undecided_at(now_there.path) : earlier;
  }
  if (!names_another) return std::nullopt;
  return Workspace{.id = hash_text(remote, hash_text(now_there.path)),
                   .path = now_there.path,
                   .remote = remote,
                   .identity = {.remote = remote}};
}

std::vector<std::string> WorkspaceResolver::governing_folders(const Workspace& workspace) const {
  std::vector<std::string> folders{workspace.path};
  for (const Workspace& known : workspaces_) {
    const auto merge = folders_.find(known.id);
    const bool was_merged_in = merge != folders_.end() && merge->second.is_merged &&
                               merge->second.workspace == workspace.id;
    // Another project may be at the old path by now.
    if (was_merged_in && is_folder(known.path) && id_at(known.path, identities_) == known.id)
      folders.push_back(known.path);
  }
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

void identify_workspaces(Store& store) {
  const WorkspaceResolver resolver(store);
  for (Workspace& known : known_workspaces(store)) {
    if (known.identity.created_ns != 0 || !known.path.starts_with('/') || !is_folder(known.path))
      continue;
    const std::optional<Repository> repository = repository_rooted_at(known.path);
    if (id_at(known.path, resolver.identities()) != known.id) continue;
    if (known.is_repository && !repository) continue;
    known.identity = repository ? identity_of(*repository) : identity_of_plain_folder(known.path);
    known.is_repository = repository.has_value();
    known.since = known.identity.created_ns / ns_a_ms;
    known.seen = now();
    save_workspace(store, known);
  }
  identify_merged_workspaces(store);
}

}  // namespace annals::history
