// Finds the logs that have something new, and puts them in the order to read them.
#pragma once

#include <string>
#include <vector>

#include "base/environment.hpp"
#include "history/pipeline.hpp"

namespace annals::history {

// The logs in every host's folders, and below the paths that were named before.
[[nodiscard]] logs::Discovery discover_all(Store& store, const Environment& environment);

// Throws if a path is missing, or if the only one is a file that cannot be a log.
[[nodiscard]] logs::Discovery discover_named(const std::vector<std::string>& paths);

// The changed ones: those that seem to be of `workspace` first, then the newest.
[[nodiscard]] std::vector<PendingLog> backlog_of(Store& store, std::vector<logs::Source> sources,
                                                 const std::string& workspace);

}  // namespace annals::history
