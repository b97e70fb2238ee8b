// Kiro: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::kiro {

inline constexpr std::string_view host_name = "kiro";

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"shell", ToolKind::shell},
    {"execute_bash", ToolKind::shell},
    {"read", ToolKind::read},
    {"fs_read", ToolKind::read},
    {"write", ToolKind::edit},
    {"fs_write", ToolKind::edit},
    {"read_file", ToolKind::read},
    {"str_replace", ToolKind::edit},
    {"fs_append", ToolKind::edit},
    {"delete_file", ToolKind::remove},
    {"invoke_sub_agent", ToolKind::subagent},
    {"subagent", ToolKind::subagent},
    {"use_subagent", ToolKind::subagent},
});

extern const HookProtocol hooks;
extern const Settings settings;

}  // namespace annals::hosts::kiro
