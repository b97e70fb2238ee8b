// Tells a repository from another that was at the same path before it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/git/repository.hpp"
#include "base/hash.hpp"
#include "base/time.hpp"

namespace annals {

// What a store keeps of a repository to know it again. Zero and empty mean unknown.
struct RepositoryIdentity {
  Hash git_folder = 0;          // Of its path, which joins the worktrees of a separate git folder.
  std::int64_t created_ns = 0;  // When this copy was cloned or initialised.
  std::string remote;           // Normalised.
  std::string first_commit;     // The oldest in its reflog: the root, or the tip that was cloned.
  // Only for a plain folder: tells `git init` in that folder from a repository that replaced it.
  std::int64_t folder_born_ns = 0;

  bool operator==(const RepositoryIdentity&) const = default;
};

[[nodiscard]] RepositoryIdentity identity_of(const Repository& repository);
[[nodiscard]] RepositoryIdentity identity_of_plain_folder(const std::string& path);

// A clone from a folder says nothing of which project it is; a clone from a server does.
[[nodiscard]] inline bool names_server(std::string_view remote) {
  return !remote.empty() && !remote.starts_with('/');
}

// True if it is the same copy (by creation time), or has the known remote. Otherwise false if both
// have remotes on servers; and else true if it has the known commit, or none is known. Only that
// last step may start git.
[[nodiscard]] bool is_same_repository(const RepositoryIdentity& known,
                                      const Repository& repository);

struct KnownRepository {
  Hash id = 0;
  std::string path;
  RepositoryIdentity identity;
  Time seen = 0;  // When it was last known to be at that path.
};

// The id that it has among `known`, or a new one. The first repository at a path gets the path's
// hash, as a plain folder does.
[[nodiscard]] Hash id_of(const Repository& repository, const RepositoryIdentity& identity,
                         std::span<const KnownRepository> known);

// The new id that id_of() gives a repository if another was at its path before it.
[[nodiscard]] Hash successor_id(const std::string& root, const RepositoryIdentity& identity);

// As id_of(), for whatever is at `path` now.
[[nodiscard]] Hash id_at(const std::string& path, std::span<const KnownRepository> known);

// Several repositories may have been at `from`. Picks those that a merge into `into` means: the one
// that is the same as `into`, else the one that is there now, else all.
[[nodiscard]] std::vector<Hash> ids_to_merge(const std::string& from, const std::string& into,
                                             std::span<const KnownRepository> known);

}  // namespace annals
