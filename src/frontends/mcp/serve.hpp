// The MCP frontend: JSON-RPC on the standard streams, in the handshake revisions and the stateless
// one. Calls run one at a time, in order. Between them nothing is open.
#pragma once

#include "api/arguments.hpp"
#include "api/context.hpp"

namespace annals::mcp {

// Returns at the end of the input, once the calls before it are answered.
int serve(const api::Arguments& arguments, const api::Caller& program);

}  // namespace annals::mcp
