// How `setup` adds Annals to VS Code.
#include "hosts/settings/settings.hpp"
#include "hosts/common/editors.hpp"
#include "hosts/vscode/host.hpp"

namespace annals::hosts::vscode {
namespace {

void plan_settings(Planner& planner) {
  planner.plan_hooks();
  Json entry = planner.usual_entry();
  entry["type"] = "stdio";
  planner.plan_server("mcp.json", "servers", entry);
}

}  // namespace

constinit const Settings settings{.program = "code",
                                  .variable = editors_variable,
                                  .under_home = editors_under_home,
                                  .below = "/Code/User",
                                  .plan = plan_settings};

}  // namespace annals::hosts::vscode
