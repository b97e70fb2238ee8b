// How `setup` adds Annals to Kilo Code.
#include "hosts/opencode/settings.hpp"
#include "hosts/kilo/host.hpp"

namespace annals::hosts::kilo {
namespace {

void plan_settings(Planner& planner) { opencode::plan_server_in("kilo.json", planner); }

}  // namespace

constinit const Settings settings{.program = "kilo",
                                  .variable = "XDG_CONFIG_HOME",
                                  .under_home = ".config",
                                  .below = "/kilo",
                                  .plan = plan_settings};

}  // namespace annals::hosts::kilo
