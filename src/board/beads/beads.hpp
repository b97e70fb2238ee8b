// The JSON lines of the beads issue tracker, in and out. An imported issue's own record is kept,
// redacted, so that an export loses nothing that the board has no place for.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "board/board.hpp"

namespace annals::board {

struct BeadsProblem {
  std::int64_t line = 0;
  std::string reason;
};

struct BeadsReport {
  std::int64_t added = 0;
  std::int64_t updated = 0;
  std::int64_t unchanged = 0;  // Or changed here since.
  std::int64_t skipped = 0;
  std::int64_t facts = 0;  // From comments.
  std::vector<BeadsProblem> problems;
};

// One transaction. Importing twice adds nothing, and an older file never undoes a newer change.
// Throws only if no line is an issue.
[[nodiscard]] BeadsReport import_beads(Board& board, std::string_view lines, const Actor& actor);

// Each line ends in a newline. Returns their number.
std::int64_t export_beads(Board& board, const std::function<void(const std::string&)>& write_line);

// An issue as it was last imported. Both are empty for a task that was made here.
struct BeadsIssue {
  std::string record;  // All of it, as JSON.
  // Names and values, without the texts that are the task's title, note and facts.
  std::vector<std::pair<std::string, std::string>> fields;
};

[[nodiscard]] BeadsIssue beads_issue_of(Store& store, const Task& task);

// Returns the number of secrets replaced.
std::size_t redact_beads_record(std::string& record, const redact::Redactor& redactor);

}  // namespace annals::board
