// How `setup` adds Annals to Qwen Code.
#include "hosts/settings/settings.hpp"

#include "hosts/qwen/host.hpp"

namespace annals::hosts::qwen {

constinit const Settings settings{.program = "qwen",
                                  .variable = "QWEN_HOME",
                                  .under_home = ".qwen",
                                  .servers_file = "settings.json",
                                  .reads_skills = true};

}  // namespace annals::hosts::qwen
