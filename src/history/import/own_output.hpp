// Tells Annals' own calls from other programs'. Its output only repeats the history, so a search
// leaves it out.
#pragma once

#include "events/event.hpp"

namespace annals::history {

// By a tool of its MCP server, or anywhere in a shell's command line.
[[nodiscard]] bool calls_annals(const Event& call);

// It calls Annals, and nothing else in it can print or write anything of its own.
[[nodiscard]] bool only_calls_annals(const Event& call);

}  // namespace annals::history
