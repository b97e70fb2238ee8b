// When each actor worked on which task, by the tasks' own histories.
#pragma once

#include "board/store.hpp"
#include "history/cost/usage.hpp"

namespace annals::answers {

// From each claim until the task left that actor's hands, without the time in which it awaited
// judgement. Call it in a snapshot.
[[nodiscard]] std::vector<history::TaskSpan> task_spans(board::Store& store,
                                                        const board::Scope& scope);

}  // namespace annals::answers
