// How `setup` adds Annals to Roo Code.
#include "hosts/settings/settings.hpp"
#include "hosts/common/editors.hpp"
#include "hosts/roo/host.hpp"

namespace annals::hosts::roo {

constinit const Settings settings{.variable = editors_variable,
                                  .under_home = editors_under_home,
                                  .below = "/Code/User/globalStorage/rooveterinaryinc.roo-cline",
                                  .servers_file = "settings/mcp_settings.json"};

}  // namespace annals::hosts::roo
