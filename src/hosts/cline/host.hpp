// Cline: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::cline {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"execute_command", ToolKind::shell},
    {"run_commands", ToolKind::shell},
    {"read_file", ToolKind::read},
    {"read_files", ToolKind::read},
    {"write_to_file", ToolKind::write},
    {"replace_in_file", ToolKind::edit},
    {"editor", ToolKind::edit},
    {"apply_patch", ToolKind::patch},
    {"spawn_agent", ToolKind::subagent},
    {"ask_followup_question", ToolKind::question},
});

extern const Settings settings;

}  // namespace annals::hosts::cline
