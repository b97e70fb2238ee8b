// How `setup` adds Annals to Kiro.
#include "hosts/settings/settings.hpp"

#include "hosts/kiro/host.hpp"

namespace annals::hosts::kiro {
namespace {

void plan_settings(Planner& planner) {
  planner.plan_server("settings/mcp.json", "mcpServers", planner.usual_entry());
}

}  // namespace

constinit const Settings settings{
    .program = "kiro-cli", .variable = "KIRO_HOME", .under_home = ".kiro", .plan = plan_settings};

}  // namespace annals::hosts::kiro
