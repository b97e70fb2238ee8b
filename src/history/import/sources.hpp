// What the store knows of each log: whether it changed, how far it was read, and what was wrong
// with it. A log is known by the hash of its path.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "history/import/open_calls.hpp"
#include "history/store/store.hpp"
#include "hosts/common/reader.hpp"
#include "hosts/discover.hpp"

namespace annals::history {

struct ReadPosition {
  hosts::Cursor cursor;
  OpenCalls calls;
  std::int64_t finished_size = 0;  // The file's, when it was last read to its end.
};

struct LogNotes {
  std::string path;
  std::string host;
  std::int64_t skipped_lines = 0;
  std::vector<hosts::Problem> problems;  // The first few.
  std::map<std::string, std::int64_t> unknown_records;

  // A database has no lines, and its problems name their rows.
  [[nodiscard]] std::string place_of(const hosts::Problem& problem) const {
    return problem.line == 0 ? path : path + ":" + std::to_string(problem.line);
  }
  void add(const LogNotes& later);
};

struct SourceRecord {
  ReadPosition position;
  LogNotes notes;
  Hash session_key = 0;  // Zero if the log holds none, or several.
  bool has_excluded = false;
  // Of the reader that `position` is from. Nothing for a log that was never read.
  std::optional<std::int64_t> reader_version;
};

// Of the reader that would read it now. Where the host is not known yet, of all readers together.
[[nodiscard]] std::int64_t reader_version_for(const hosts::Source& source);

// Those of `sources` that were not read to their end as they are now, by today's reader. Opens none
// of them.
[[nodiscard]] std::vector<hosts::Source> changed_sources(Store& store,
                                                         std::vector<hosts::Source> sources);
// Takes out those that have nothing new, and are due only because their reader is newer.
[[nodiscard]] std::vector<hosts::Source> take_repairs(Store& store,
                                                      std::vector<hosts::Source>& sources);
[[nodiscard]] SourceRecord load_source(Store& store, const hosts::Source& source);
[[nodiscard]] std::vector<LogNotes> all_log_notes(Store& store);
// Files and folders that `index` was given; they are kept up with like the hosts' own.
[[nodiscard]] std::vector<std::string> named_paths(Store& store);

// These write; call them in a transaction.
void save_source(Store& store, const hosts::Source& source, const SourceRecord& record,
                 bool is_finished);
void add_named_path(Store& store, const std::string& path);
// Drops what was remembered of a session's logs. Each is read from its start if it changes.
void clear_sources_of(Store& store, Hash session_key);

}  // namespace annals::history
