#include "hosts/opencode/settings.hpp"

#include "hosts/opencode/host.hpp"

namespace annals::hosts::opencode {
namespace {

void plan_settings(Planner& planner) { plan_server_in("opencode.json", planner); }

}  // namespace

void plan_server_in(std::string_view file, Planner& planner) {
  Json command = planner.server.arguments;
  command.insert(command.begin(), planner.server.program);
  planner.plan_server(file, "mcp", {{"type", "local"}, {"command", command}});
}

constinit const Settings settings{.program = "opencode",
                                  .variable = "XDG_CONFIG_HOME",
                                  .under_home = ".config",
                                  .below = "/opencode",
                                  .reads_skills = true,
                                  .plan = plan_settings};

}  // namespace annals::hosts::opencode
