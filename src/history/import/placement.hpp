// Decides which workspace a folder belongs to, also when the folder is gone.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "history/store/workspaces.hpp"

namespace annals::history {

struct Placement {
  Workspace workspace;
  std::vector<Hash> folders;  // To remember, for when they are gone.
  std::string checkout;       // The top of the working tree that holds the folder, in a repository.
  std::vector<std::string> remotes;  // All of that repository's.
};

// Knows what the store remembered when it was made. Safe to share between threads.
class WorkspaceResolver {
 public:
  // `caller` may be a repository that the store has not met yet.
  explicit WorkspaceResolver(Store& store, const Workspace& caller = {});

  // A folder that is gone goes to: a remembered workspace; else the repository of its nearest
  // existing ancestor; else its own path, with `logged_remote` for adopt_orphans().
  [[nodiscard]] Placement place(const std::string& folder,
                                std::string_view logged_remote = {}) const;

  // For a session that began before the repository that is in its folder now came there: the one
  // that was there then, if that is known to be another. If it could be either, it is neither's.
  [[nodiscard]] std::optional<Workspace> earlier_workspace(const Placement& present, Time began,
                                                           std::string_view logged_remote) const;

  [[nodiscard]] std::optional<Workspace> workspace_with(WorkspaceId id) const;
  [[nodiscard]] const std::vector<KnownRepository>& identities() const { return identities_; }
  // Its own path, those of what was merged into it, and those of the repositories in whose scope
  // its sessions are.
  [[nodiscard]] std::vector<std::string> governing_folders(const Workspace& workspace) const;

 private:
  struct Remembered {
    WorkspaceId workspace;
    bool is_merged;
  };

  [[nodiscard]] std::optional<Workspace> remembered(Hash folder, bool merged_only) const;
  [[nodiscard]] Placement place_in(const Repository& repository) const;
  [[nodiscard]] Time arrival_of(const Workspace& present) const;

  std::unordered_map<Hash, Remembered> folders_;
  std::vector<Workspace> workspaces_;
  std::vector<KnownRepository> identities_;  // Of those.
};

// These write; call them in a transaction.
void remember(Store& store, const Placement& placement);
// Notes what is at the path of each workspace that an older release knew only by that path.
void identify_workspaces(Store& store);

}  // namespace annals::history
