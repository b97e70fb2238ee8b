// Which logged edit wrote each line of a file. It goes by content alone, and never asks git.
#pragma once

#include <limits>
#include <optional>

#include "answers/blame/edit_log.hpp"

namespace annals::answers {

struct Blame {
  // Those of the file under its present name, and any others that wrote a line; the oldest first.
  LoggedEdits edits;
  // For each line, an index into `edits`. Nothing where the logs do not tell.
  std::vector<std::optional<std::size_t>> authors;
};

// `lines` are the file's, redacted as the logs were. Edits after `until` are left out.
[[nodiscard]] Blame blame(EditLog& log, const std::string& path,
                          const std::vector<std::string>& lines,
                          Time until = std::numeric_limits<Time>::max());

}  // namespace annals::answers
