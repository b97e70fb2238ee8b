// Roo Code: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::roo {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"execute_command", ToolKind::shell},
    {"read_file", ToolKind::read},
    {"write_to_file", ToolKind::write},
    {"apply_diff", ToolKind::edit},
    {"edit", ToolKind::edit},
    {"edit_file", ToolKind::edit},
    {"search_replace", ToolKind::edit},
    {"search_and_replace", ToolKind::edit},
    {"insert_content", ToolKind::edit},
    {"apply_patch", ToolKind::patch},
    {"new_task", ToolKind::subagent},
    {"update_todo_list", ToolKind::todo},
    {"ask_followup_question", ToolKind::question},
});

extern const Settings settings;

}  // namespace annals::hosts::roo
