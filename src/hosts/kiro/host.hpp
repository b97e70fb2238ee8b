// Kiro's command line: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::kiro {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"shell", ToolKind::shell},
    {"execute_bash", ToolKind::shell},
    {"read", ToolKind::read},
    {"fs_read", ToolKind::read},
    {"write", ToolKind::edit},
    {"fs_write", ToolKind::edit},
    {"subagent", ToolKind::subagent},
    {"use_subagent", ToolKind::subagent},
});

extern const Settings settings;

}  // namespace annals::hosts::kiro
