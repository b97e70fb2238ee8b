// How `setup` adds Annals to Antigravity.
#include "hosts/settings/settings.hpp"

#include "hosts/antigravity/host.hpp"

namespace annals::hosts::antigravity {
namespace {

void plan_settings(Planner& planner) {
  planner.plan_server("mcp_config.json", "mcpServers", planner.usual_entry());
}

}  // namespace

constinit const Settings settings{
    .program = "agy", .under_home = ".gemini/config", .plan = plan_settings};

}  // namespace annals::hosts::antigravity
