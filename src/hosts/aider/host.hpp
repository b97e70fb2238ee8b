// Aider: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::aider {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"edit", ToolKind::edit},
});

}  // namespace annals::hosts::aider
