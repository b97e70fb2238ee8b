#include "history/placement.hpp"

#include <fnmatch.h>

#include "base/repository.hpp"
#include "logs/event.hpp"

namespace annals::history {

Placer::Placer(Store& store) {
  for (db::Rows rows = store.db().query("SELECT * FROM folders"); rows.next();) {
    folders_[rows.hash(0)] = {rows.hash(1), rows.integer(2) != 0};
  }
  for (db::Rows rows = store.db().query("SELECT * FROM workspaces"); rows.next();) {
    workspaces_[rows.hash(0)] = {rows.hash(0), rows.text(1), rows.text(2), rows.integer(3) != 0};
  }
}

std::optional<Workspace> Placer::remembered(std::string_view folder, bool merged_only) const {
  const auto found = folders_.find(hash_text(folder));
  if (found == folders_.end() || (merged_only && !found->second.is_merged)) return std::nullopt;
  const auto workspace = workspaces_.find(found->second.workspace);
  return workspace != workspaces_.end() ? std::optional(workspace->second) : std::nullopt;
}

Placement Placer::place(const std::string& folder, std::string_view logged_remote) const {
  if (folder.empty()) return {};
  // A path from another kind of system means nothing here.
  const std::string path = folder.starts_with('/') ? real_path(folder) : folder;

  std::string_view existing = path;
  for (; !existing.empty(); existing = parent_folder(existing)) {
    if (existing.starts_with('/') && is_folder(std::string(existing))) break;
    if (const auto known = remembered(existing, false)) return {*known};
  }
  const bool is_gone = existing != path;

  if (const auto repository = find_repository(std::string(existing))) {
    const Workspace own{hash_text(repository->root), repository->root, remote_of(*repository),
                        true};
    return {remembered(repository->root, true).value_or(own),
            {hash_text(repository->checkout), own.id},
            repository->checkout};
  }
  const Workspace own{hash_text(path), path, is_gone ? normalise_remote(logged_remote) : ""};
  return {remembered(path, false).value_or(own)};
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

bool is_excluded(const Config& config, std::string_view folder) {
  for (const std::string& pattern : config.excluded_folders) {
    if (folder == logs::hashed_folder(sha256(pattern))) return true;
    for (std::string_view above = folder; !above.empty(); above = parent_folder(above)) {
      if (above == pattern || fnmatch(pattern.c_str(), std::string(above).c_str(), 0) == 0) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace annals::history
