// How `setup` adds Annals to Hermes Agent.
#include "hosts/settings/settings.hpp"
#include "hosts/hermes/host.hpp"
#include "hosts/settings/yaml_file.hpp"

namespace annals::hosts::hermes {
namespace {

Json read_hooks(const std::string& path) {
  Json list = Json::array();
  for (const std::string& command : yaml_commands(begin_edit(path).before.value_or("")))
    list.push_back({{"command", command}});
  return {{"hooks", list}};
}

void plan_settings(Planner& planner) {
  if (!planner.request.removes)
    planner.plan.notes.emplace_back("Hermes asks once before it runs each new hook.");
  plan_yaml_settings(planner, "config.yaml", "mcp_servers", planner.usual_entry());
}

}  // namespace

constinit const Settings settings{.program = "hermes",
                                  .variable = "HERMES_HOME",
                                  .under_home = ".hermes",
                                  .reads_skills = true,
                                  .plan = plan_settings,
                                  .read_hooks = read_hooks};

}  // namespace annals::hosts::hermes
