// Imports what agents wrote to their logs since the last run.
// Events and the read position commit together, so a crash loses and doubles nothing.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/os/environment.hpp"
#include "base/os/stop.hpp"
#include "history/import/placement.hpp"
#include "history/import/sources.hpp"

namespace annals::history {

struct ImportRequest {
  // Files and folders to import and keep up with. With none: the hosts' own folders, and all
  // paths that were named before.
  std::vector<std::string> paths;
  Placement caller;  // This workspace goes first.
  Stop stop;
  // Reading many logs again for a newer reader adds little to an answer, and can be left for later.
  bool leaves_long_repairs = false;
  bool keeps_up_with_paths = true;
  std::function<void(std::int64_t bytes_done, std::int64_t bytes_in_all)> on_progress;
};

struct ImportReport {
  std::int64_t files = 0;  // That had changed, and were read.
  std::int64_t bytes = 0;
  std::int64_t sessions = 0;  // New ones.
  std::int64_t events = 0;
  std::int64_t skipped_lines = 0;
  std::vector<LogNotes> notes;        // Of the logs in which this run met a problem.
  std::vector<std::string> failures;  // What could not be read; it is tried again next time.
  // Changed logs that `stop`, another importer or a read-only store left unread.
  std::int64_t files_left = 0;
  bool was_locked_out = false;
  bool has_upkeep_left = false;
  bool has_repairs_left = false;
  bool repository_has_changed = false;  // The caller's has another remote, say.
};

// For events that are in no log; each needs its key. Throws `busy` if `stop` comes first.
void import_events(Store& store, hosts::SessionEvents events, const Stop& stop);

// That have something new.
[[nodiscard]] std::int64_t count_changed_logs(Store& store, const Environment& environment,
                                              const Placement& caller);

// Other processes may import at the same time; they take turns. When nothing changed, it takes
// no lock and writes nothing.
[[nodiscard]] ImportReport import_logs(Store& store, const Environment& environment,
                                       const ImportRequest& request);

}  // namespace annals::history
