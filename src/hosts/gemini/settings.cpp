// How `setup` adds Annals to Gemini CLI.
#include "hosts/settings/settings.hpp"
#include "hosts/gemini/host.hpp"

namespace annals::hosts::gemini {
namespace {

void plan_settings(Planner& planner) {
  planner.add(edit_json(planner.hooks_file(), [&](Json& file) {
    planner.set_own_hooks(file);
    planner.set_server(file, "mcpServers", planner.usual_entry());
  }));
}

}  // namespace

constinit const Settings settings{
    .program = "gemini", .variable = "GEMINI_CLI_HOME", .below = "/.gemini", .plan = plan_settings};

}  // namespace annals::hosts::gemini
