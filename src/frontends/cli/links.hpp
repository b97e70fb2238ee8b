// Whether paths can be made clickable, with OSC 8. A terminal cannot be asked, and some that lack
// it print the address, so only those known to have it get links.
#pragma once

#include <string>
#include <string_view>

#include "base/os/environment.hpp"

namespace annals::cli {

// FORCE_HYPERLINK=1 or 0 overrules the guess.
[[nodiscard]] bool terminal_has_links(const Environment& environment);
// Their labels stay.
[[nodiscard]] std::string without_links(std::string_view text);

}  // namespace annals::cli
