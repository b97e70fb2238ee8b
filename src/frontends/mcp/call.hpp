// One call of a tool.
#pragma once

#include "frontends/mcp/access.hpp"

namespace annals::mcp {

// A tool's failure is a result too. `parameters` are those of the request.
[[nodiscard]] Json call_tool(json::Value parameters, const ops::RawArguments& server_arguments,
                             const ops::Client& program, const RootsSource& roots,
                             const Stop& stop);

}  // namespace annals::mcp
