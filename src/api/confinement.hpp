// For a caller that must not learn of other workspaces.
#pragma once

#include "api/context.hpp"
#include "api/results.hpp"

namespace annals::api {

// An answer is of one workspace, but some of what it says about its sessions depends on the whole
// store. This takes that out. It covers the results of the operations that MCP offers.
void confine(Result& result, Context& context);

}  // namespace annals::api
