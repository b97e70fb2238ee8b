// VS Code Copilot Chat: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::vscode {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"run_in_terminal", ToolKind::shell},
    {"read_file", ToolKind::read},
    {"copilot_readFile", ToolKind::read},
    {"create_file", ToolKind::write},
    {"replace_string_in_file", ToolKind::edit},
    {"multi_replace_string_in_file", ToolKind::edit},
    {"insert_edit_into_file", ToolKind::edit},
    {"edit_notebook_file", ToolKind::edit},
    {"apply_patch", ToolKind::patch},
    {"runSubagent", ToolKind::subagent},
    {"manage_todo_list", ToolKind::todo},
    {"vscode_askQuestions", ToolKind::question},
    {"await_terminal", ToolKind::wait},
});

extern const HookProtocol hooks;
extern const Settings settings;

}  // namespace annals::hosts::vscode
