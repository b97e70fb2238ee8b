// Finds the logs that have something new, and puts them in the order to read them.
#pragma once

#include <string>
#include <vector>

#include "base/os/environment.hpp"
#include "history/import/pipeline.hpp"
#include "history/import/placement.hpp"

namespace annals::history {

// Where a host may keep a log beside the code: the caller's folders, and every known workspace.
[[nodiscard]] std::vector<std::string> project_folders(Store& store, const Placement& caller);

// The logs in every host's folders, in `projects`, and below the paths that were named before.
[[nodiscard]] hosts::Discovery discover_all(Store& store, const Environment& environment,
                                            const std::vector<std::string>& projects);

// Throws if a path is missing, or if the only one is a file that cannot be a log.
[[nodiscard]] hosts::Discovery discover_named(const std::vector<std::string>& paths);

// The changed ones: those that seem to be of `workspace` first, then the newest.
[[nodiscard]] std::vector<PendingLog> backlog_of(Store& store, std::vector<hosts::Source> sources,
                                                 const std::string& workspace);

}  // namespace annals::history
