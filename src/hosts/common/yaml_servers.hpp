// Adds Annals to a map of MCP servers at the top of a YAML file.
#pragma once

#include <string_view>

#include "hosts/settings/settings.hpp"

namespace annals::hosts {

// Adds or removes one entry, and keeps every other line. Where the file is laid out in a way that
// this cannot follow, it throws an error that says what to do by hand.
void plan_yaml_server(Planner& planner, std::string_view file, std::string_view table,
                      const Json& entry);

}  // namespace annals::hosts
