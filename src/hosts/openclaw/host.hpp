// OpenClaw: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::openclaw {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"exec", ToolKind::shell},
    {"bash", ToolKind::shell},
    {"read", ToolKind::read},
    {"write", ToolKind::write},
    {"edit", ToolKind::edit},
    {"apply_patch", ToolKind::patch},
    {"sessions_spawn", ToolKind::subagent},
    {"sessions_yield", ToolKind::wait},
});

extern const Settings settings;

}  // namespace annals::hosts::openclaw
