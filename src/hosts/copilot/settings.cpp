// How `setup` adds Annals to Copilot CLI.
#include "hosts/settings/settings.hpp"
#include "hosts/copilot/host.hpp"

namespace annals::hosts::copilot {
namespace {

void plan_settings(Planner& planner) {
  planner.plan_hooks();
  Json entry = planner.usual_entry();
  entry.update({{"type", "local"}, {"tools", Json::array({"*"})}});
  planner.plan_server("mcp-config.json", "mcpServers", entry);
}

}  // namespace

constinit const Settings settings{.program = "copilot",
                                  .variable = "COPILOT_HOME",
                                  .under_home = ".copilot",
                                  .reads_skills = true,
                                  .plan = plan_settings};

}  // namespace annals::hosts::copilot
