// Standard input, as an agent's host gives it.
#pragma once

#include <string>

namespace annals {

// A host that leaves the input open must not keep its agent waiting, so a silence ends it too.
// Throws `bad_input` past 64 MiB.
[[nodiscard]] std::string read_piped_json();

}  // namespace annals
