// How `setup` adds Annals to pi.
#include "hosts/settings/settings.hpp"
#include "hosts/pi/host.hpp"

namespace annals::hosts::pi {

constinit const Settings settings{.program = "pi",
                                  .variable = "PI_CODING_AGENT_DIR",
                                  .under_home = ".pi/agent",
                                  .servers_file = "mcp.json",
                                  .reads_skills = true};

}  // namespace annals::hosts::pi
