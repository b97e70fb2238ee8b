// The man page and the shells' completions, from the operation table.
#pragma once

#include <string>

namespace annals::manual {

// Replaces the markers @VERSION@, @COMMANDS@ and @FLAGS@ by roff, and '@WORDS@' by a quoted table.
// Its lines are COMMAND|KIND|WORD|HELP, where COMMAND is "annals" and the words so far, or "any".
// A KIND is command, flag, value (a flag that takes one), path (likewise) or paths (arguments).
[[nodiscard]] std::string filled(std::string text);

}  // namespace annals::manual
