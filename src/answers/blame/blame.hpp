// Which logged edit wrote each line of a file. It goes by content; git's dates only rule edits out.
#pragma once

#include <optional>

#include "answers/blame/commit_times.hpp"
#include "answers/blame/edit_log.hpp"

namespace annals::answers {

struct Blame {
  // Those of the file under its present name, and any others that wrote a line; the oldest first.
  LoggedEdits edits;
  // For each line, an index into `edits`. Nothing where the logs do not tell.
  std::vector<std::optional<std::size_t>> authors;
};

// `lines` are the file's, redacted as the logs were. No edit is given a line that was committed
// before it; `committed` is waited for only once the edits are read.
[[nodiscard]] Blame blame(EditLog& log, const std::string& path,
                          const std::vector<std::string>& lines,
                          std::future<CommitTimes> committed);
// For the file as it was at a time. Later edits are left out.
[[nodiscard]] Blame blame_at(EditLog& log, const std::string& path,
                             const std::vector<std::string>& lines, Time until);

}  // namespace annals::answers
