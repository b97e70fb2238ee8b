// The table of hosts.
#pragma once

#include "hosts/host.hpp"

namespace annals::hosts {

[[nodiscard]] std::span<const Host> all();
[[nodiscard]] std::vector<std::string> folders_of(const Host& host, const Environment& environment);

// Null if there is none.
[[nodiscard]] const Host* host_named(std::string_view name);
// By content. Null if no host recognises the file; throws if it cannot be read.
[[nodiscard]] const Host* detect_host(const std::string& path);

// For an agent that is not in the table, what any host means by a tool of that name.
[[nodiscard]] ToolKind kind_of_tool(std::string_view host, std::string_view tool);

}  // namespace annals::hosts
