// The user's pager, chosen as git chooses it: ANNALS_PAGER, then PAGER, then less.
#pragma once

#include <string_view>

#include "base/os/environment.hpp"

namespace annals::cli {

// Shows `text`, and waits until the reader has quit. False if nothing was shown, because no pager
// is wanted or it cannot be started.
[[nodiscard]] bool show_in_pager(std::string_view text, const Environment& environment);

}  // namespace annals::cli
