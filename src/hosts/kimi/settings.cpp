// How `setup` adds Annals to Kimi Code.
#include "hosts/settings/settings.hpp"

#include "hosts/kimi/host.hpp"

namespace annals::hosts::kimi {
namespace {

void plan_settings(Planner& planner) {
  planner.plan_server("mcp.json", "mcpServers", planner.usual_entry());
}

}  // namespace

constinit const Settings settings{.program = "kimi",
                                  .variable = "KIMI_CODE_HOME",
                                  .under_home = ".kimi-code",
                                  .plan = plan_settings};

}  // namespace annals::hosts::kimi
