// When git first had each line of a file.
#pragma once

#include <future>
#include <string>
#include <vector>

#include "base/os/stop.hpp"
#include "base/time.hpp"
#include "verify/changes.hpp"

namespace annals::answers {

// For each line, a time by which it was committed. Zero if it is not, or git cannot tell.
using CommitTimes = std::vector<Time>;

// Git works on another thread, and traces no line further back than `since`. `lines` are the file's
// as it is now, and must outlive the future.
[[nodiscard]] std::future<CommitTimes> commit_times(const verify::Worktree& worktree,
                                                    const std::string& path,
                                                    const std::vector<std::string>& lines,
                                                    Time since, const Stop& stop);

}  // namespace annals::answers
