#include "history/placement.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "base/repository.hpp"
#include "base/text.hpp"
#include "logs/event.hpp"
#include "redact/exit.hpp"

namespace annals::history {

namespace {

bool fits_or_is_below(std::string_view folder, const std::string& pattern) {
  for (std::string_view above = folder; !above.empty(); above = parent_folder(above)) {
    if (above == pattern || fnmatch(pattern.c_str(), std::string(above).c_str(), 0) == 0)
      return true;
  }
  return false;
}

bool fits_slug(std::string_view slug, const std::string& pattern) {
  if (slug.empty() || contains(slug, "/")) return false;
  std::string dashed;
  for (const char c : pattern + "/*") {
    const bool is_kept = is_alnum(c) || c == '*';
    if (is_kept || (!dashed.empty() && !dashed.ends_with('-'))) dashed += is_kept ? c : '-';
  }
  return fnmatch(dashed.c_str(), (std::string(slug) + "-").c_str(), 0) == 0;
}

}  // namespace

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
  return std::ranges::any_of(config.excluded_folders, [folder](const std::string& pattern) {
    // A log may name a folder only by a hash or a slug, and an export masks the user's name.
    return fits_or_is_below(folder, pattern) || folder == logs::hashed_folder(sha256(pattern)) ||
           fits_slug(folder, pattern) ||
           fits_or_is_below(folder, redact::release(pattern, redact::Destination::outside));
  });
}

}  // namespace annals::history
