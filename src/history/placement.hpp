// Decides which workspace a folder belongs to, also when the folder is gone.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "history/workspaces.hpp"

namespace annals::history {

struct Placement {
  Workspace workspace;
  std::vector<Hash> folders;  // To remember, for when they are gone.
  std::string checkout;       // The top of the working tree that holds the folder, in a repository.
};

// Knows what the store remembered when it was made. Safe to share between threads.
class Placer {
 public:
  explicit Placer(Store& store);

  // A folder that is gone goes to: a remembered workspace; else the repository of its nearest
  // existing ancestor; else its own path, with `logged_remote` for adopt_orphans().
  [[nodiscard]] Placement place(const std::string& folder,
                                std::string_view logged_remote = {}) const;

 private:
  struct Remembered {
    WorkspaceId workspace;
    bool is_merged;
  };

  [[nodiscard]] std::optional<Workspace> remembered(std::string_view folder,
                                                    bool merged_only) const;

  std::unordered_map<Hash, Remembered> folders_;
  std::unordered_map<WorkspaceId, Workspace> workspaces_;
};

// Call it in a transaction.
void remember(Store& store, const Placement& placement);

// Whether `index.exclude` names the folder or one above it.
[[nodiscard]] bool is_excluded(const Config& config, std::string_view folder);

}  // namespace annals::history
