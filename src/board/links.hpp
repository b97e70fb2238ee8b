// What ties a board to code and to sessions.
#pragma once

#include <optional>
#include "board/store.hpp"

namespace annals::board {

// The worktree when the task was first claimed, in a form that the board does not read. Empty if
// it is not known.
[[nodiscard]] std::string baseline_of(Store& store, TaskId task);
// The files that differed from the baseline when it was verified, relative to the worktree's root.
[[nodiscard]] std::vector<std::string> files_of(Store& store, TaskId task);
// Whether it had code to test when it was last submitted.
[[nodiscard]] bool had_code(Store& store, TaskId task);
// Call these in a transaction.
void set_had_code(Store& store, TaskId task, bool has_code);
void keep_first_baseline(Store& store, TaskId task, const std::string& state);
void set_files(Store& store, TaskId task, const std::vector<std::string>& files);

// These may be of any board.
[[nodiscard]] std::vector<TaskId> tasks_changing(Store& store, const std::string& path);
[[nodiscard]] std::vector<TaskId> tasks_worked_on_by(Store& store, const std::string& actor);
// `path` is from `top`.
[[nodiscard]] std::vector<FactId> facts_citing(Store& store, const std::string& top,
                                               const std::string& path);

// The newest first. Of a task; or with none, of a run; or with neither, all.
[[nodiscard]] std::vector<FactId> latest_facts(Store& store, const Scope& scope,
                                               std::optional<FactKind> kind, TaskId task,
                                               const std::string& run, std::int64_t limit);

}  // namespace annals::board
