// Codex CLI: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::codex {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"shell", ToolKind::shell},
    {"shell_command", ToolKind::shell},
    {"exec_command", ToolKind::shell},
    {"local_shell", ToolKind::shell},
    {"Bash", ToolKind::shell},  // Only in hooks.
    {"read_file", ToolKind::read},
    {"view_image", ToolKind::read},
    {"apply_patch", ToolKind::patch},
    {"spawn_agent", ToolKind::subagent},
    {"update_plan", ToolKind::todo},
    {"request_user_input", ToolKind::question},
    {"write_stdin", ToolKind::wait},
});

extern const HookProtocol hooks;
extern const Settings settings;

}  // namespace annals::hosts::codex
