// Gemini CLI: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::gemini {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"run_shell_command", ToolKind::shell},
    {"read_file", ToolKind::read},
    {"write_file", ToolKind::write},
    {"replace", ToolKind::edit},
    {"invoke_agent", ToolKind::subagent},
    {"delegate_to_agent", ToolKind::subagent},
    {"write_todos", ToolKind::todo},
    {"ask_user", ToolKind::question},
    {"read_background_output", ToolKind::wait},
});

extern const HookProtocol hooks;
extern const Settings settings;

}  // namespace annals::hosts::gemini
