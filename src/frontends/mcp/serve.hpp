// The MCP frontend: JSON-RPC on the standard streams, in the handshake revisions and the stateless
// one. Calls run one at a time, in order. Between them nothing is open.
#pragma once

#include "ops/context/context.hpp"
#include "ops/core/parameter.hpp"

namespace annals::mcp {

// Returns at the end of the input, once the calls before it are answered.
int serve(const ops::RawArguments& arguments, const ops::Client& program);

}  // namespace annals::mcp
