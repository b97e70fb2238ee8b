// Claude Code: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::claude {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"Bash", ToolKind::shell},
    {"PowerShell", ToolKind::shell},
    {"Read", ToolKind::read},
    {"NotebookRead", ToolKind::read},
    {"Write", ToolKind::write},
    {"Edit", ToolKind::edit},
    {"MultiEdit", ToolKind::edit},
    {"NotebookEdit", ToolKind::edit},
    {"Task", ToolKind::subagent},
    {"Agent", ToolKind::subagent},
    {"TodoWrite", ToolKind::todo},
    {"AskUserQuestion", ToolKind::question},
    {"ExitPlanMode", ToolKind::question},
    {"BashOutput", ToolKind::wait},
    {"TaskOutput", ToolKind::wait},
    {"Monitor", ToolKind::wait},
});

extern const HookProtocol hooks;
extern const Settings settings;

}  // namespace annals::hosts::claude
