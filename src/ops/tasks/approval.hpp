// Which verify commands an actor has seen on this machine, and so may run unasked.
#pragma once

#include "board/board.hpp"
#include "ops/context/context.hpp"

namespace annals::ops {

// The actor has typed or read the task's verify command. Does nothing off the command line, and
// only warns if it cannot be recorded.
void approve_command(Context& context, const board::Task& task, const board::Actor& actor);
[[nodiscard]] bool is_approved(Context& context, const board::Task& task,
                               const board::Actor& actor);

}  // namespace annals::ops
