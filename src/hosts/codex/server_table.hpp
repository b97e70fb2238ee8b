// Annals' entry in a TOML file that lists MCP servers as Codex's does.
#pragma once

#include <string>

#include "hosts/settings/files.hpp"

namespace annals::hosts::codex {

// Adds or removes [mcp_servers.annals], and keeps all else, comments included.
[[nodiscard]] SettingsEdit edit_server_table(const std::string& path, const McpServer& server,
                                             bool removes);

}  // namespace annals::hosts::codex
