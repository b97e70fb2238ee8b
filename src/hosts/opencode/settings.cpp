// How `setup` adds Annals to OpenCode.
#include "hosts/settings/settings.hpp"
#include "hosts/opencode/host.hpp"

namespace annals::hosts::opencode {
namespace {

void plan_settings(Planner& planner) {
  Json command = planner.server.arguments;
  command.insert(command.begin(), planner.server.program);
  planner.plan_server("opencode.json", "mcp", {{"type", "local"}, {"command", command}});
}

}  // namespace

constinit const Settings settings{.program = "opencode",
                                  .variable = "XDG_CONFIG_HOME",
                                  .under_home = ".config",
                                  .below = "/opencode",
                                  .plan = plan_settings};

}  // namespace annals::hosts::opencode
