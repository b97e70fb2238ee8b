// How `setup` adds Annals to Cline.
#include "hosts/settings/settings.hpp"
#include "hosts/cline/host.hpp"

namespace annals::hosts::cline {
namespace {

void plan_settings(Planner& planner) {
  const Environment& environment = planner.request.environment;
  const auto moved = [&](const char* variable, const std::string& otherwise) {
    return environment.get(variable).empty() ? otherwise
                                             : real_path(environment.folder(variable, ""));
  };
  const std::string data = moved("CLINE_DATA_DIR", planner.folder + "/data");
  planner.plan_usual_server(
      moved("CLINE_MCP_SETTINGS_PATH", data + "/settings/cline_mcp_settings.json"));
}

}  // namespace

constinit const Settings settings{
    .program = "cline", .variable = "CLINE_DIR", .under_home = ".cline", .plan = plan_settings};

}  // namespace annals::hosts::cline
