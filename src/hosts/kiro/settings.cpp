// How `setup` adds Annals to Kiro.
#include "hosts/settings/settings.hpp"

#include "base/text.hpp"
#include "hosts/hook_payload.hpp"
#include "hosts/kiro/host.hpp"

namespace annals::hosts::kiro {
namespace {

// The whole file is Annals' own.
Json hooks_document(const std::string& command) {
  if (command.empty()) return Json::object();
  Json list = Json::array();
  for (const std::string_view event : split(hooks.events, ' ')) {
    list.push_back({{"name", "annals-" + std::string(event)},
                    {"trigger", event},
                    {"action", {{"type", "command"}, {"command", command}}},
                    {"timeout", hooks.timeout}});
  }
  return {{"version", "v1"}, {"hooks", list}};
}

void plan_settings(Planner& planner) {
  planner.add(edit_json(planner.hooks_file(),
                        [&](Json& file) { file = hooks_document(planner.hook_command()); }));
  planner.plan_usual_server(planner.folder + "/settings/mcp.json");
}

}  // namespace

constinit const Settings settings{.program = "kiro-cli",
                                  .variable = "KIRO_HOME",
                                  .under_home = ".kiro",
                                  .reads_skills = true,
                                  .plan = plan_settings};

}  // namespace annals::hosts::kiro
