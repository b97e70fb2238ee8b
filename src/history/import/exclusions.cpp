#include "history/import/exclusions.hpp"

#include <fnmatch.h>
#include <glob.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "events/event.hpp"
#include "redact/output.hpp"

namespace annals::history {
namespace {

constexpr std::size_t max_folders_surveyed = 20'000;
// Of a session that was kept out with no note of why: format 2 had none, or damage took it.
constexpr Hash unknown_reason = 0;
// Such a session after the patterns have changed, until its log has been read again.
constexpr Hash doubtful_reason = 1;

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

// A log may name a folder only by a hash or a slug, and an export masks the user's name.
bool fits(std::string_view folder, const std::string& pattern) {
  return fits_or_is_below(folder, pattern) || folder == hashed_folder(sha256(pattern)) ||
         fits_slug(folder, pattern) ||
         fits_or_is_below(folder, redact::escape_for(pattern, redact::Destination::outside));
}

// Empty if no pattern names the folder.
std::vector<Hash> reasons_for(const Config& config, std::string_view folder) {
  std::vector<Hash> reasons;
  for (const std::string& pattern : config.excluded_folders) {
    if (fits(folder, pattern)) reasons.push_back(hash_text(pattern));
  }
  if (reasons.empty()) return reasons;
  // The pattern may be rewritten and still name one of these.
  for (std::string_view above = folder; !above.empty(); above = parent_folder(above))
    reasons.push_back(hash_text(above));
  return reasons;
}

// That exist now.
std::vector<std::string> matching_folders(const Config& config) {
  std::vector<std::string> folders;
  for (const std::string& pattern : config.excluded_folders) {
    glob_t found{};
    // NOLINTNEXTLINE(concurrency-mt-unsafe): only its expansion of "~" is not, and that is off.
    if (glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found) == 0)
      folders.insert(folders.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
  }
  std::erase_if(folders, [](const std::string& path) { return !is_folder(path); });
  return folders;
}

Hash key_of_hashed(const std::string& folder) { return hash_text(hashed_folder(sha256(folder))); }

Hash digest_of_patterns(const Config& config) {
  return config.excluded_folders.empty() ? 0 : hash_text(join(config.excluded_folders, "\n"));
}

}  // namespace

bool is_excluded(const Config& config, std::string_view folder) {
  return std::ranges::any_of(config.excluded_folders, [folder](const std::string& pattern) {
    return fits(folder, pattern);
  });
}

bool is_excluded(Store& store, Hash session_key) {
  return store.db().integer("SELECT 1 FROM exclusions WHERE key = ?", session_key) != 0;
}

Exclusions::Exclusions(Store& store) : config_(&store.config()) {
  if (is_empty()) return;
  for (db::Rows rows = store.db().query("SELECT key, reason FROM exclusions"); rows.next();)
    reasons_by_key_[rows.hash(0)].push_back(rows.hash(1));
}

std::optional<Exclusion> Exclusions::find(const std::string& folder, const Placement& placement,
                                          std::string_view logged_remote) {
  if (is_empty() || folder.empty()) return std::nullopt;
  const Workspace& workspace = placement.workspace;
  const std::string path = folder.starts_with('/') ? real_path(folder) : folder;
  Exclusion exclusion{.keys = placement.folders};
  exclusion.reasons = reasons_for(*config_, workspace.path);
  // A remote stands for a repository only if all of that is excluded, not one folder of it.
  if (!exclusion.reasons.empty() && workspace.is_repository) {
    for (const std::string& remote : placement.remotes) exclusion.keys.push_back(hash_text(remote));
    return exclusion;
  }
  exclusion.keys = {hash_text(path)};
  for (const std::string& name : {path, folder}) {
    if (exclusion.reasons.empty()) exclusion.reasons = reasons_for(*config_, name);
  }
  if (exclusion.reasons.empty() && !(path.starts_with('/') && is_folder(path)))
    exclusion.reasons =
        reasons_for_missing(path, workspace.is_repository ? "" : normalise_remote(logged_remote));
  return exclusion.reasons.empty() ? std::nullopt : std::optional(exclusion);
}

// It may have been a worktree of an excluded repository, or be the hash of an excluded folder.
std::vector<Hash> Exclusions::reasons_for_missing(const std::string& folder,
                                                  const std::string& remote) {
  if (!std::exchange(has_surveyed_, true)) survey();
  std::vector<Hash> keys{hash_text(folder)};
  if (!remote.empty()) keys.push_back(hash_text(remote));
  for (std::string_view above = parent_folder(folder); above.starts_with('/');
       above = parent_folder(above))
    keys.push_back(hash_text(above));
  for (const Hash key : keys) {
    if (const auto found = reasons_by_key_.find(key); found != reasons_by_key_.end())
      return found->second;
  }
  return {};
}

// Learns the other names of the excluded folders that exist, the shallowest first.
void Exclusions::survey() {
  const std::vector<std::string> tops = matching_folders(*config_);
  std::deque<std::string> waiting(tops.begin(), tops.end());
  for (std::size_t done = 0; !waiting.empty() && done < max_folders_surveyed; ++done) {
    const std::string folder = std::move(waiting.front());
    waiting.pop_front();
    const std::vector<Hash> reasons = reasons_for(*config_, folder);
    reasons_by_key_[key_of_hashed(folder)] = reasons;
    try {
      list_folder(folder, [&](const FolderEntry& entry) {
        if (entry.name == ".git") {
          survey_repository(folder, reasons);
        } else if (entry.is_folder && !entry.is_link && entry.name != "node_modules") {
          waiting.push_back(folder + "/" + std::string(entry.name));
        }
      });
    } catch (const Error&) {
      continue;  // No agent of this user has worked in a folder that cannot be listed.
    }
  }
}

void Exclusions::survey_repository(const std::string& folder, const std::vector<Hash>& reasons) {
  const std::optional<Repository> repository = find_repository(folder);
  if (!repository || !is_excluded(*config_, repository->root)) return;
  for (const std::string& remote : remotes_of(*repository))
    reasons_by_key_[hash_text(remote)] = reasons;
  for (const std::string& worktree : worktrees_of(repository->git_folder))
    reasons_by_key_[hash_text(worktree)] = reasons_by_key_[key_of_hashed(worktree)] = reasons;
}

bool exclusions_have_changed(Store& store) {
  return store.setting("exclusions") != digest_of_patterns(store.config());
}

void settle_doubtful_exclusion(Store& store, Hash session_key, const std::string& folder) {
  const bool was_doubtful =
      store.db().execute("DELETE FROM exclusions WHERE key = ? AND reason = ?", session_key,
                         doubtful_reason) > 0;
  // A folder that is gone may have been a worktree of a project that is still excluded.
  if (was_doubtful && !is_folder(folder)) exclude_for_unknown_reason(store, session_key);
}

void exclude_for_unknown_reason(Store& store, Hash session_key) {
  store.db().execute("INSERT OR IGNORE INTO exclusions VALUES (?, ?)", session_key, unknown_reason);
}

void exclude_like(Store& store, Hash session_key, Hash other_key) {
  store.db().execute(
      "INSERT OR IGNORE INTO exclusions SELECT ?, reason FROM exclusions WHERE key = ?",
      session_key, other_key);
  store.db().execute("UPDATE sources SET has_excluded = TRUE WHERE session_key IN (?, 0)",
                     session_key);
}

void record_exclusion(Store& store, Hash session_key, const Exclusion& exclusion) {
  store.db().execute("DELETE FROM exclusions WHERE key = ? AND reason = ?", session_key,
                     unknown_reason);
  for (const Hash reason : exclusion.reasons) {
    store.db().execute("INSERT OR IGNORE INTO exclusions VALUES (?, ?)", session_key, reason);
    for (const Hash key : exclusion.keys)
      store.db().execute("INSERT OR IGNORE INTO exclusions VALUES (?, ?)", key, reason);
  }
}

void reconsider_exclusions(Store& store) {
  db::Database& db = store.db();
  const Config& config = store.config();
  std::set<Hash> patterns;
  for (const std::string& pattern : config.excluded_folders) patterns.insert(hash_text(pattern));
  std::set<Hash> holding = patterns;
  for (const std::string& folder : matching_folders(config)) holding.insert(hash_text(folder));

  if (exclusions_have_changed(store))
    db.execute("UPDATE OR REPLACE exclusions SET reason = ? WHERE reason = ?", doubtful_reason,
               unknown_reason);
  if (!patterns.empty()) holding.insert({unknown_reason, doubtful_reason});

  std::map<Hash, bool> stays_out;
  for (db::Rows rows = db.query("SELECT key, reason FROM exclusions"); rows.next();)
    stays_out[rows.hash(0)] |= holding.contains(rows.hash(1));
  for (const auto& [key, stays] : stays_out) {
    if (!stays) db.execute("DELETE FROM exclusions WHERE key = ?", key);
  }
  if (exclusions_have_changed(store))
    db.execute(
        "UPDATE sources SET stamp = 0, position = x'', has_excluded = FALSE WHERE has_excluded");
  store.set("exclusions", digest_of_patterns(config));
}

}  // namespace annals::history
