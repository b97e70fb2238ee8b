// What the board says that an agent should know before it edits a file.
#pragma once

#include "board/store.hpp"

namespace annals::agent {

struct FileNote {
  board::FactId fact = 0;
  std::string line;
};

// The open blockers and then the standing decisions: those that cite the file, and those of the
// tasks that changed it. `path` is from `top`. Call it in a snapshot.
[[nodiscard]] std::vector<FileNote> notes_on_file(board::Store& store, const board::Scope& scope,
                                                  const std::string& top, const std::string& path);

}  // namespace annals::agent
