// An imported issue can wait for things that no edge of the board shows: a date, a parent that
// waits, the children of another issue, or a cycle. One blocker gives the reason, and is resolved
// when the wait ends. Edges would not do: a tree of N issues can need N * N of them.
#pragma once

#include "board/board_writer.hpp"

namespace annals::board {

// Adds and resolves those blockers. One that someone resolved stays so while its reason is the
// same. It reads each task of the scope once, and nothing where no issue was imported.
void update_waits(BoardWriter& writer, Store& store, const Scope& scope, Time time);

// Nothing runs when a date passes, so a reader calls this first, outside any transaction. It writes
// only if one has passed, and leaves a board that it may not write as it is.
void end_waits_that_are_over(Store& store, const Scope& scope, Time time);

[[nodiscard]] bool has_imported_issues(Store& store);

}  // namespace annals::board
