// Which git repository a folder is in. This reads git's own small files: starting git would
// take longer than a whole search.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace annals {

struct Repository {
  std::string root;        // The main working tree, the same for all worktrees.
  std::string checkout;    // The top of the working tree that holds the folder.
  std::string git_folder;  // What the worktrees share.
};

// `folder` is a real path.
[[nodiscard]] std::optional<Repository> find_repository(const std::string& folder);

// Of `origin`, else of the first remote, normalised. Empty if there is none.
[[nodiscard]] std::string remote_of(const Repository& repository);

// "host/owner/name", whatever the protocol and without credentials.
[[nodiscard]] std::string normalise_remote(std::string_view url);

}  // namespace annals
