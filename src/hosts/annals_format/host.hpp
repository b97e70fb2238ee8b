// Annals' own format: its row in the table of hosts.
#pragma once

#include "hosts/host.hpp"

namespace annals::hosts::annals_format {

[[nodiscard]] Host host();

}  // namespace annals::hosts::annals_format
