// For YAML settings, which are edited by lines so that their comments stay.
#pragma once

#include "hosts/settings/settings.hpp"

namespace annals::hosts {

// Adds or removes the server's `entry` in `table` of a file in the planner's folder, and the host's
// hooks if it has any. Throws `bad_input` if the file has a form that it cannot edit.
void plan_yaml_settings(Planner& planner, std::string_view file, std::string_view table,
                        const Json& entry);

// The value of each key "command", up to the first fault in `text`.
[[nodiscard]] std::vector<std::string> yaml_commands(std::string_view text);

}  // namespace annals::hosts
