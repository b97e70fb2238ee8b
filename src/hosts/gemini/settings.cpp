// How `setup` adds Annals to Gemini CLI.
#include "hosts/settings/settings.hpp"
#include "hosts/gemini/host.hpp"

namespace annals::hosts::gemini {

constinit const Settings settings{.program = "gemini",
                                  .variable = "GEMINI_CLI_HOME",
                                  .below = "/.gemini",
                                  .servers_file = "settings.json",
                                  .reads_skills = true};

}  // namespace annals::hosts::gemini
