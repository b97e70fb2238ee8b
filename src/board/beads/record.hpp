// How one beads issue maps to a task. Private to src/board.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "board/records.hpp"
#include "board/store.hpp"

namespace annals::board {

using BeadsRecord = nlohmann::ordered_json;

// Empty if the member is missing or of another type.
[[nodiscard]] std::string text_in(const BeadsRecord& record, const char* name);
[[nodiscard]] const BeadsRecord& list_in(const BeadsRecord& record, const char* name);
[[nodiscard]] Time time_in(const BeadsRecord& record, const char* name);

// With its title, note, priority, labels, owner, status and times.
[[nodiscard]] Task task_in(const BeadsRecord& record);

// What keeps an issue from being ready until its record changes, such as "deferred" or "a gate".
// Empty if nothing does.
[[nodiscard]] std::string hold_in(const BeadsRecord& record);
// Whether a dependency of this type waits until its target is closed. Beads treats a conditional
// one so too, however the target ended.
[[nodiscard]] bool is_blocking_type(std::string_view type);

// The fact that a comment becomes.
[[nodiscard]] Fact fact_in(const BeadsRecord& comment);
// Equal for a comment and its fact, whichever came first. Times count to the second.
[[nodiscard]] Hash comment_key(const Fact& fact);

struct StoredRecord {
  BeadsRecord record = BeadsRecord::object();  // Empty for a task that was made here.
  FactId hold = 0;                             // The blocker that stands for its status.
};

[[nodiscard]] StoredRecord load_record(Store& store, TaskId task);

}  // namespace annals::board
