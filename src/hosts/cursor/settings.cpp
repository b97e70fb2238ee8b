// How `setup` adds Annals to Cursor CLI.
#include "hosts/settings/settings.hpp"
#include "hosts/cursor/host.hpp"

namespace annals::hosts::cursor_cli {
namespace {

void plan_settings(Planner& planner) {
  planner.plan_server("mcp.json", "mcpServers", planner.usual_entry());
}

}  // namespace

constinit const Settings settings{
    .program = "cursor-agent", .under_home = ".cursor", .plan = plan_settings};

}  // namespace annals::hosts::cursor_cli
