// Kimi Code: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::kimi {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"Bash", ToolKind::shell},
    {"Read", ToolKind::read},
    {"ReadMediaFile", ToolKind::read},
    {"Write", ToolKind::write},
    {"Edit", ToolKind::edit},
    {"Agent", ToolKind::subagent},
    {"AgentSwarm", ToolKind::subagent},
    {"TodoList", ToolKind::todo},
    {"AskUserQuestion", ToolKind::question},
    {"WaitFor", ToolKind::wait},
    {"TaskOutput", ToolKind::wait},
});

extern const HookProtocol hooks;
extern const Settings settings;

}  // namespace annals::hosts::kimi
