// Which projects an agent may use: the one that the server was started in, those that the client
// names as roots, and those that the user's own settings allow.
#pragma once

#include "frontends/mcp/roots.hpp"
#include "frontends/mcp/tools.hpp"

namespace annals::mcp {

// It is called only for a request that goes beyond the server's own project.
using RootsSource = std::function<Folders()>;

// Whether the user has opened all projects to this server.
[[nodiscard]] bool may_use_all(ops::Caller& server);

// Throws `refused` if the request names a folder or a file of any other project. The refusal is the
// same whether or not there is such a project.
void require_access(ops::Caller& server, ops::Caller& request, const ops::RawArguments& arguments,
                    const RootsSource& roots);

}  // namespace annals::mcp
