// Annals' entries in the table of hooks that four hosts share.
#pragma once

#include "hosts/settings/files.hpp"

namespace annals::hosts {

struct HookTable {
  std::string_view host;
  std::string_view events;
  int timeout = 0;  // In the host's own unit.
};

// With an empty command they are taken out. Other hooks stay where they are.
void set_hooks(Json& settings, const HookTable& table, const std::string& command);
// Each different one once.
[[nodiscard]] std::vector<std::string> own_commands(Json settings, std::string_view host);

}  // namespace annals::hosts
