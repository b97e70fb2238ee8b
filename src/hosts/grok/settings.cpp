// How `setup` adds Annals to Grok Build.
#include "hosts/settings/settings.hpp"
#include "hosts/codex/server_table.hpp"
#include "hosts/grok/host.hpp"

namespace annals::hosts::grok {
namespace {

void plan_settings(Planner& planner) {
  planner.plan_hooks();
  planner.add(codex::edit_server_table(planner.folder + "/config.toml", planner.server,
                                       planner.request.removes));
}

}  // namespace

constinit const Settings settings{.program = "grok",
                                  .variable = "GROK_HOME",
                                  .under_home = ".grok",
                                  .reads_skills = true,
                                  .plan = plan_settings};

}  // namespace annals::hosts::grok
