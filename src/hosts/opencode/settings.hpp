// How `setup` adds Annals to OpenCode, and to the hosts that are made from it.
#pragma once

#include "hosts/settings/settings.hpp"

namespace annals::hosts::opencode {

void plan_server_in(std::string_view file, Planner& planner);

}  // namespace annals::hosts::opencode
