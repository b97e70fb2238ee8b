// Copilot CLI: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::copilot {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"bash", ToolKind::shell},
    {"powershell", ToolKind::shell},
    {"shell", ToolKind::shell},
    {"local_shell", ToolKind::shell},
    {"view", ToolKind::read},
    {"create", ToolKind::write},
    {"edit", ToolKind::edit},
    {"str_replace", ToolKind::edit},
    {"str_replace_editor", ToolKind::edit},
    {"apply_patch", ToolKind::patch},
    {"task", ToolKind::subagent},
    {"ask_user", ToolKind::question},
    {"read_bash", ToolKind::wait},
});

// Takes the exit code from the last line of a command's result.
void read_shell_report(Event& result);

extern const HookProtocol hooks;
extern const Settings settings;

}  // namespace annals::hosts::copilot
