// Workspaces, and the scope that every read is held to.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/git/identity.hpp"
#include "history/store/store.hpp"

namespace annals::history {

// From id_of(); for a plain folder, the hash of its path. Zero is for sessions whose log names no
// folder.
using WorkspaceId = Hash;

struct Workspace {
  WorkspaceId id = 0;
  std::string path;
  std::string remote;  // Normalised. Outside a repository, set only if the folder is gone.
  bool is_repository = false;
  // These are not read for a list.
  RepositoryIdentity identity;
  Time since = 0;  // From when it is known to have been at its path, through any new clones.
  Time seen = 0;   // When it was last found there.
};

struct Scope {
  bool is_everything = false;
  std::vector<WorkspaceId> workspaces;

  [[nodiscard]] static Scope everything() { return {.is_everything = true}; }
  [[nodiscard]] bool holds(WorkspaceId workspace) const;
  // An SQL condition on the column `workspace`.
  [[nodiscard]] std::string condition() const;
};

// The scope holds the workspace, the hash of its path that some logs use in its place, subfolders
// that were workspaces before it was a repository, and vanished folders with the same remote.
[[nodiscard]] Scope scope_of(Store& store, const Workspace& workspace);

struct WorkspaceSummary {
  Workspace workspace;
  std::int64_t sessions = 0;
  Time last_active = 0;
};

// Those with sessions, the most recently active first.
[[nodiscard]] std::vector<WorkspaceSummary> list_workspaces(Store& store);
[[nodiscard]] std::int64_t count_workspaces_outside(Store& store, const Scope& scope);

// Also those that have no sessions.
[[nodiscard]] std::vector<Workspace> known_workspaces(Store& store);

// These write; call them in a transaction. A workspace's text must already be redacted.
void save_workspace(Store& store, const Workspace& workspace);
// Later logs from `from` follow its sessions, until another repository is made at its path.
void merge_workspace(Store& store, WorkspaceId from, WorkspaceId into);
// A project that is known only by the path that it was moved from takes on the identity of where
// it went, so that the next repository at that path does not follow it.
void identify_merged_workspaces(Store& store);
// Joins each workspace whose folder is gone to a repository with the same remote.
void adopt_orphans(Store& store);

}  // namespace annals::history
