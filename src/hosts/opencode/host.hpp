// OpenCode: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::opencode {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"bash", ToolKind::shell},
    {"shell", ToolKind::shell},
    {"read", ToolKind::read},
    {"write", ToolKind::write},
    {"edit", ToolKind::edit},
    {"multiedit", ToolKind::edit},
    {"patch", ToolKind::patch},
    {"apply_patch", ToolKind::patch},
    {"task", ToolKind::subagent},
    {"subagent", ToolKind::subagent},
    {"todowrite", ToolKind::todo},
    {"question", ToolKind::question},
});

extern const Settings settings;

}  // namespace annals::hosts::opencode
