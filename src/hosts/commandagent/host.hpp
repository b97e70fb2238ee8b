// CommandAgent: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::commandagent {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"Bash", ToolKind::shell},
    {"Read", ToolKind::read},
    {"Write", ToolKind::write},
    {"Edit", ToolKind::edit},
});

}  // namespace annals::hosts::commandagent
