// Which git repository a folder is in. This reads git's own small files: starting git would
// take longer than a whole search.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace annals {

struct Repository {
  std::string root;        // The main working tree; the git folder where git does not name one.
  std::string checkout;    // The top of the working tree that holds the folder.
  std::string git_folder;  // What the worktrees share.
};

// `folder` is a real path.
[[nodiscard]] std::optional<Repository> find_repository(const std::string& folder);

// The one whose root is `path`, which for a bare repository is its git folder.
[[nodiscard]] std::optional<Repository> repository_rooted_at(const std::string& path);

// The tops of its linked worktrees, also of those that were deleted and not yet pruned.
[[nodiscard]] std::vector<std::string> worktrees_of(const std::string& git_folder);

// Normalised. That of `origin` is first.
[[nodiscard]] std::vector<std::string> remotes_of(const Repository& repository);
// The first of them. Empty if there is none.
[[nodiscard]] std::string remote_of(const Repository& repository);

// "host/owner/name", whatever the protocol and without credentials.
[[nodiscard]] std::string normalise_remote(std::string_view url);

}  // namespace annals
