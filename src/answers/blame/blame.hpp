// Which logged edit wrote each line of a file. It goes by content; git's dates only rule edits out.
#pragma once

#include <optional>

#include "answers/blame/edit_log.hpp"
#include "base/os/stop.hpp"
#include "verify/changes.hpp"

namespace annals::answers {

struct Blame {
  // Those of the file under its present name, and any others that wrote a line; the oldest first.
  LoggedEdits edits;
  // For each line, an index into `edits`. Nothing where the logs do not tell.
  std::vector<std::optional<std::size_t>> authors;
};

// `lines` are the file's, redacted as the logs were. No edit is given a line that was committed
// before it, unless `stop` comes before git has dated the lines.
[[nodiscard]] Blame blame(EditLog& log, const verify::Worktree& worktree, const std::string& path,
                          const std::vector<std::string>& lines, const Stop& stop);
// For the file as it was at a time. Later edits are left out.
[[nodiscard]] Blame blame_at(EditLog& log, const std::string& path,
                             const std::vector<std::string>& lines, Time until);

}  // namespace annals::answers
