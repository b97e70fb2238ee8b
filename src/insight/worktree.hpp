// What a worktree holds, as a hash. Committing or touching a file does not change it.
#pragma once

#include <string>

#include "base/environment.hpp"

namespace annals::insight {

struct TreeHashes {
  std::string all;      // Of every file that git does not ignore; outside a repository, of all.
  std::string tracked;  // Of those that git tracks.
};

// Leaves out `store`, which may lie inside it. Both are empty if the folder is gone.
[[nodiscard]] TreeHashes hash_worktree(const std::string& folder, const std::string& store,
                                       const Environment& environment);

}  // namespace annals::insight
