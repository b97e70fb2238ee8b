// DeepSeek Harness: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::dsh {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"bash", ToolKind::shell},
    {"pwsh", ToolKind::shell},
    {"read", ToolKind::read},
    {"read_image", ToolKind::read},
    {"write", ToolKind::write},
    {"edit", ToolKind::edit},
    {"str_replace_editor", ToolKind::edit},
    {"subagent", ToolKind::subagent},
    {"subagent_fork", ToolKind::subagent},
    {"ask_user_question", ToolKind::question},
    {"job_output", ToolKind::wait},
    {"task_output", ToolKind::wait},
    {"todo_write", ToolKind::todo},
});

extern const HookProtocol hooks;
extern const Settings settings;

}  // namespace annals::hosts::dsh
