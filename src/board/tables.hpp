// Records to and from their rows. These keep nothing else in step; the writer does.
#pragma once

#include <optional>
#include <vector>

#include "board/store.hpp"

namespace annals::board {

// Where an edge came from. One that an import made and a lead dropped stays, so that the next
// import does not restore it.
enum class Origin : std::uint8_t { own, beads, dropped };

[[nodiscard]] std::optional<Task> find_task(Store& store, TaskId id);
[[nodiscard]] std::optional<Fact> find_fact(Store& store, FactId id);

// For ids that the board itself gave.
[[nodiscard]] Task load_task(Store& store, TaskId id);
[[nodiscard]] Fact load_fact(Store& store, FactId id);
[[nodiscard]] Handoff load_handoff(Store& store, std::int64_t id);
[[nodiscard]] Receipt load_receipt(Store& store, std::int64_t id);

// These are by rising id.
[[nodiscard]] std::vector<Task> tasks_in(Store& store, const Scope& scope, bool with_finished);
[[nodiscard]] std::vector<Fact> facts_of(Store& store, TaskId task);
[[nodiscard]] std::vector<TaskId> predecessors_of(Store& store, TaskId task);
[[nodiscard]] std::vector<TaskId> unfinished_predecessors_of(Store& store, TaskId task);
[[nodiscard]] std::vector<TaskId> successors_of(Store& store, TaskId task);
[[nodiscard]] std::vector<Step> last_steps_of(Store& store, TaskId task, std::int64_t count);

// Zero if there was none.
[[nodiscard]] Time last_rejection_of(Store& store, TaskId task);
// The pending ones: those that are claimed first, then the most recently changed.
[[nodiscard]] std::vector<Task> tasks_owned_by(Store& store, const Scope& scope,
                                               std::string_view actor);

// From `from` to `to`, each coming after the next. Empty if there is no such chain.
[[nodiscard]] std::vector<TaskId> chain_of_predecessors(Store& store, TaskId from, TaskId to);

// Zero if the table is empty.
[[nodiscard]] std::int64_t last_id_in(Store& store, std::string_view table);

// These give the record its id.
void insert_row(Store& store, Task& task);
void insert_row(Store& store, Fact& fact);
void insert_row(Store& store, Handoff& handoff);
void insert_row(Store& store, Receipt& receipt);

// ON CONFLICT would have to name the key, which on a server has one more column.
void update_or_insert(Store& store, std::string_view update, std::string_view insert,
                      const auto&... values) {
  if (store.db().execute(update, values...) == 0) store.db().execute(insert, values...);
}

// Leaves the derived fields alone; BoardWriter maintains those.
void update_row(Store& store, const Task& task);

}  // namespace annals::board
