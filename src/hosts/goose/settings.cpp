// How `setup` adds Annals to Goose.
#include "hosts/settings/settings.hpp"
#include "hosts/goose/host.hpp"
#include "hosts/settings/yaml_file.hpp"

namespace annals::hosts::goose {
namespace {

void plan_settings(Planner& planner) {
  const Environment& environment = planner.request.environment;
  if (!environment.get("GOOSE_PATH_ROOT").empty())
    planner.folder = real_path(environment.folder("GOOSE_PATH_ROOT", "")) + "/config";
  plan_yaml_settings(planner, "config.yaml", "extensions",
                     {{"enabled", true},
                      {"type", "stdio"},
                      {"name", "annals"},
                      {"description", "Annals"},
                      {"cmd", planner.server.program},
                      {"args", planner.server.arguments}});
}

}  // namespace

// No program is named: a well-known tool for database migrations is called goose too.
constinit const Settings settings{.variable = "XDG_CONFIG_HOME",
                                  .under_home = ".config",
                                  .below = "/goose",
                                  .plan = plan_settings};

}  // namespace annals::hosts::goose
