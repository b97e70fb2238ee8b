// How `setup` adds Annals to Qwen Code.
#include "hosts/settings/settings.hpp"

#include "hosts/qwen/host.hpp"

namespace annals::hosts::qwen {
namespace {

void plan_settings(Planner& planner) {
  planner.plan_server("settings.json", "mcpServers", planner.usual_entry());
}

}  // namespace

constinit const Settings settings{
    .program = "qwen", .variable = "QWEN_HOME", .under_home = ".qwen", .plan = plan_settings};

}  // namespace annals::hosts::qwen
