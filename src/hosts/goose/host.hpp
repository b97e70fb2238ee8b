// Goose: its row in the table of hosts, and its tools.
#pragma once

#include <array>

#include "hosts/host.hpp"

namespace annals::hosts::goose {

[[nodiscard]] Host host();

inline constexpr auto tools = std::to_array<Tool>({
    {"shell", ToolKind::shell},
    {"developer__shell", ToolKind::shell},
    {"write", ToolKind::write},
    {"developer__write", ToolKind::write},
    {"edit", ToolKind::edit},
    {"developer__edit", ToolKind::edit},
    {"text_editor", ToolKind::edit},
    {"developer__text_editor", ToolKind::edit},
    {"delegate", ToolKind::subagent},
    {"subagent", ToolKind::subagent},
    {"summon__delegate", ToolKind::subagent},
});

extern const Settings settings;

}  // namespace annals::hosts::goose
