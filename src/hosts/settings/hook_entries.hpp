// Annals' entries in a host's table of hooks.
#pragma once

#include "hosts/host.hpp"
#include "hosts/settings/files.hpp"

namespace annals::hosts {

// Ends the command for a host that takes a hook's failure for a denial.
inline constexpr std::string_view never_failing = " || true";

// A command that does anything more is the user's.
[[nodiscard]] bool is_own_command(std::string_view command, std::string_view host);

// With an empty command they are taken out. Other hooks stay where they are.
void set_hooks(Json& settings, const Host& host, const std::string& command);
// At any depth of the table "hooks". Each different one once, without `never_failing`.
[[nodiscard]] std::vector<std::string> own_commands(const Json& settings, std::string_view host);

}  // namespace annals::hosts
