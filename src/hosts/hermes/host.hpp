// Hermes Agent: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::hermes {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"terminal", ToolKind::shell},
    {"read_file", ToolKind::read},
    {"write_file", ToolKind::write},
    {"patch", ToolKind::edit},
    {"delegate_task", ToolKind::subagent},
    {"todo", ToolKind::todo},
    {"clarify", ToolKind::question},
});

extern const HookProtocol hooks;
extern const Settings settings;

}  // namespace annals::hosts::hermes
