// How `setup` adds Annals to Hermes Agent.
#include "hosts/settings/settings.hpp"
#include "hosts/common/yaml_servers.hpp"
#include "hosts/hermes/host.hpp"

namespace annals::hosts::hermes {
namespace {

void plan_settings(Planner& planner) {
  plan_yaml_server(planner, "config.yaml", "mcp_servers", planner.usual_entry());
}

}  // namespace

constinit const Settings settings{
    .program = "hermes", .variable = "HERMES_HOME", .under_home = ".hermes", .plan = plan_settings};

}  // namespace annals::hosts::hermes
