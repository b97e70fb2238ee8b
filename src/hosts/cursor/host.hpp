// Cursor CLI: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::cursor_cli {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"Shell", ToolKind::shell},
    {"Read", ToolKind::read},
    {"ReadFile", ToolKind::read},
    {"Write", ToolKind::write},
    {"StrReplace", ToolKind::edit},
    {"Edit", ToolKind::edit},
    {"MultiEdit", ToolKind::edit},
    {"Delete", ToolKind::remove},
    {"ApplyPatch", ToolKind::patch},
    {"Task", ToolKind::subagent},
    {"TodoWrite", ToolKind::todo},
});

extern const HookProtocol hooks;
extern const Settings settings;

}  // namespace annals::hosts::cursor_cli
