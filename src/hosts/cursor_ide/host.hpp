// Cursor's editor: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::cursor_ide {

[[nodiscard]] Host host();

// The editor also writes its sessions among the transcripts of Cursor CLI, with less detail. This
// is that host, leaving out the sessions that the editor's database has.
[[nodiscard]] Host cli_host_without_editor_sessions();

inline constexpr auto tools = std::to_array<Tool>({
    {"run_terminal_cmd", ToolKind::shell},
    {"run_terminal_command", ToolKind::shell},
    {"run_terminal_command_v2", ToolKind::shell},
    {"read_file", ToolKind::read},
    {"read_file_v2", ToolKind::read},
    {"write", ToolKind::write},
    {"edit_file", ToolKind::edit},
    {"edit_file_v2", ToolKind::edit},
    {"search_replace", ToolKind::edit},
    {"MultiEdit", ToolKind::edit},
    {"delete_file", ToolKind::remove},
    {"apply_patch", ToolKind::patch},
    {"task", ToolKind::subagent},
    {"task_v2", ToolKind::subagent},
    {"todo_write", ToolKind::todo},
    {"ask_question", ToolKind::question},
});

}  // namespace annals::hosts::cursor_ide
