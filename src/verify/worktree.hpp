// What a worktree holds, as a hash. Committing or touching a file does not change it.
#pragma once

#include <map>
#include <string>

#include "base/hash.hpp"
#include "base/os/environment.hpp"

namespace annals::verify {

// Every file that git does not ignore; outside a repository, every file that is not in a cache.
struct TreeContent {
  std::map<std::string, Hash> files;  // By their paths from the top.
  std::string hash;                   // Of them all. Empty if the folder is gone.
};

// Leaves out `store`, which may lie inside it.
[[nodiscard]] TreeContent hash_worktree(const std::string& folder, const std::string& store,
                                        const Environment& environment);

// Zero for a file that is gone.
[[nodiscard]] Hash hash_of_file(const std::string& path);

}  // namespace annals::verify
