#include "ops/agents/commands.hpp"

#include "ops/core/operation.hpp"

namespace annals::ops {

extern constinit const Operation hook_operation{
    .name = "hook",
    .summary = "Run by your agent at each hook event; setup registers this",
    .examples = "hook claude < event.json",
    .is_local = true,
    .handler = handled_by_frontend<hook_parameters>,
};

extern constinit const Operation mcp_operation{
    .name = "mcp",
    .summary = "Serve MCP on standard input and output; setup registers this",
    .examples = "mcp",
    .handler = handled_by_frontend<no_parameters>,
};

}  // namespace annals::ops
