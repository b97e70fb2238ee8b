// Each host's row of the table, defined beside its reader.
#pragma once

#include "hosts/hosts.hpp"

namespace annals::hosts {

[[nodiscard]] Host claude_host();
[[nodiscard]] Host codex_host();
[[nodiscard]] Host dsh_host();
[[nodiscard]] Host gemini_host();
[[nodiscard]] Host opencode_host();
[[nodiscard]] Host pi_host();
[[nodiscard]] Host copilot_host();
[[nodiscard]] Host aider_host();
[[nodiscard]] Host cursor_host();
[[nodiscard]] Host cline_host();
[[nodiscard]] Host commandagent_host();
[[nodiscard]] Host annals_format_host();

// The named folders inside a host's own. None if that is unknown.
[[nodiscard]] std::vector<std::string> folders_in(const std::string& host_folder,
                                                  std::initializer_list<const char*> names);

}  // namespace annals::hosts
