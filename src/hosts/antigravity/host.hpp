// Antigravity: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::antigravity {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"run_command", ToolKind::shell},
    {"view_file", ToolKind::read},
    {"write_to_file", ToolKind::write},
    {"replace_file_content", ToolKind::edit},
    {"multi_replace_file_content", ToolKind::edit},
    {"invoke_subagent", ToolKind::subagent},
    {"ask_question", ToolKind::question},
    {"ask_permission", ToolKind::question},
});

extern const Settings settings;

}  // namespace annals::hosts::antigravity
