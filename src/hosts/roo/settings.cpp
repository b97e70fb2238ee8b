// How `setup` adds Annals to Roo Code.
#include "hosts/settings/settings.hpp"
#include "hosts/common/editors.hpp"
#include "hosts/roo/host.hpp"

namespace annals::hosts::roo {
namespace {

void plan_settings(Planner& planner) {
  planner.plan_server("settings/mcp_settings.json", "mcpServers", planner.usual_entry());
}

}  // namespace

constinit const Settings settings{.variable = editors_variable,
                                  .under_home = editors_under_home,
                                  .below = "/Code/User/globalStorage/rooveterinaryinc.roo-cline",
                                  .plan = plan_settings};

}  // namespace annals::hosts::roo
