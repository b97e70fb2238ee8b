// How `setup` adds Annals to Kilo Code.
#include "hosts/settings/settings.hpp"
#include "hosts/kilo/host.hpp"

namespace annals::hosts::kilo {
namespace {

void plan_settings(Planner& planner) {
  Json command = planner.server.arguments;
  command.insert(command.begin(), planner.server.program);
  planner.plan_server("kilo.json", "mcp", {{"type", "local"}, {"command", command}});
}

}  // namespace

constinit const Settings settings{.program = "kilo",
                                  .variable = "XDG_CONFIG_HOME",
                                  .under_home = ".config",
                                  .below = "/kilo",
                                  .plan = plan_settings};

}  // namespace annals::hosts::kilo
