// Kilo Code: its row in the table of hosts. It has OpenCode's database and tools.
#pragma once

#include "hosts/host.hpp"

namespace annals::hosts::kilo {

[[nodiscard]] Host host();

extern const Settings settings;

}  // namespace annals::hosts::kilo
