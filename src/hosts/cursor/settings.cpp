// How `setup` adds Annals to Cursor CLI.
#include "hosts/settings/settings.hpp"
#include "hosts/cursor/host.hpp"

namespace annals::hosts::cursor_cli {

constinit const Settings settings{.program = "cursor-agent",
                                  .under_home = ".cursor",
                                  .servers_file = "mcp.json",
                                  .reads_skills = true};

}  // namespace annals::hosts::cursor_cli
