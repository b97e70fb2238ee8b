// pi: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::pi {

inline constexpr std::string_view host_name = "pi";

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"bash", ToolKind::shell},
    {"powershell", ToolKind::shell},
    {"read", ToolKind::read},
    {"write", ToolKind::write},
    {"edit", ToolKind::edit},
    {"codemode", ToolKind::script},
});

extern const Settings settings;

}  // namespace annals::hosts::pi
