// How `setup` adds Annals to Cline.
#include "hosts/settings/settings.hpp"
#include "hosts/cline/host.hpp"

namespace annals::hosts::cline {
namespace {

void plan_settings(Planner& planner) {
  planner.plan_server("data/settings/cline_mcp_settings.json", "mcpServers", planner.usual_entry());
}

}  // namespace

constinit const Settings settings{
    .program = "cline", .variable = "CLINE_DIR", .under_home = ".cline", .plan = plan_settings};

}  // namespace annals::hosts::cline
