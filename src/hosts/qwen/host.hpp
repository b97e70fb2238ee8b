// Qwen Code: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::qwen {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"run_shell_command", ToolKind::shell},
    {"read_file", ToolKind::read},
    {"write_file", ToolKind::write},
    {"edit", ToolKind::edit},
    {"replace", ToolKind::edit},
    {"notebook_edit", ToolKind::edit},
    {"agent", ToolKind::subagent},
    {"task", ToolKind::subagent},
    {"todo_write", ToolKind::todo},
    {"ask_user_question", ToolKind::question},
});

extern const HookProtocol hooks;
extern const Settings settings;

}  // namespace annals::hosts::qwen
