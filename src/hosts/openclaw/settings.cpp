// How `setup` adds Annals to OpenClaw.
#include "hosts/settings/settings.hpp"
#include "hosts/openclaw/host.hpp"

namespace annals::hosts::openclaw {
namespace {

void plan_settings(Planner& planner) {
  planner.add(edit_json(planner.folder + "/openclaw.json", [&](Json& file) {
    if (planner.request.removes && !file.contains("mcp")) return;
    planner.set_server(file["mcp"], "servers", planner.usual_entry());
    if (file["mcp"].empty()) file.erase("mcp");
  }));
}

}  // namespace

constinit const Settings settings{.program = "openclaw",
                                  .variable = "OPENCLAW_STATE_DIR",
                                  .under_home = ".openclaw",
                                  .reads_skills = true,
                                  .plan = plan_settings};

}  // namespace annals::hosts::openclaw
