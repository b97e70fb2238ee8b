// How `setup` adds Annals to pi.
#include "hosts/settings/settings.hpp"
#include "hosts/pi/host.hpp"

namespace annals::hosts::pi {
namespace {

void plan_settings(Planner& planner) {
  planner.plan_server("mcp.json", "mcpServers", planner.usual_entry());
}

}  // namespace

constinit const Settings settings{.program = "pi",
                                  .variable = "PI_CODING_AGENT_DIR",
                                  .under_home = ".pi/agent",
                                  .plan = plan_settings};

}  // namespace annals::hosts::pi
