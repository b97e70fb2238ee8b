// How `setup` adds Annals to Antigravity.
#include "hosts/settings/settings.hpp"

#include "hosts/antigravity/host.hpp"

namespace annals::hosts::antigravity {

constinit const Settings settings{.program = "agy",
                                  .under_home = ".gemini/config",
                                  .servers_file = "mcp_config.json",
                                  .reads_skills = true};

}  // namespace annals::hosts::antigravity
