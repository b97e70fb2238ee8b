// Grok Build: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::grok {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"run_terminal_command", ToolKind::shell},
    {"run_terminal_cmd", ToolKind::shell},
    {"read_file", ToolKind::read},
    {"write", ToolKind::write},
    {"search_replace", ToolKind::edit},
    {"apply_patch", ToolKind::patch},
    {"spawn_subagent", ToolKind::subagent},
    {"todo_write", ToolKind::todo},
    {"ask_user_question", ToolKind::question},
    {"get_command_or_subagent_output", ToolKind::wait},
});

extern const HookProtocol hooks;
extern const Settings settings;

}  // namespace annals::hosts::grok
