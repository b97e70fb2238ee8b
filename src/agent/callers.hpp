// Who is about to call Annals. A host may name a session or a subagent only to the hook that
// precedes the call, which therefore leaves a note for it.
#pragma once

#include "hosts/hook_payload.hpp"

namespace annals::agent {

struct Identity {
  std::string actor;
  std::string run;
};

// Leaves a note before a call of Annals, and drops those of calls that are over.
void note_caller(const std::string& store, const std::string& workspace,
                 const hosts::HookPayload& payload);

// Takes the note for a call over MCP. `call_id` may be empty.
[[nodiscard]] std::optional<Identity> take_mcp_caller(const std::string& store,
                                                      std::string_view call_id, Hash arguments,
                                                      const std::string& workspace);
// Of the shell commands that are running Annals now: in `run`, or where the host hides that, in
// `workspace`. Throws `ambiguous` if several actors' are.
[[nodiscard]] std::optional<Identity> shell_caller(const std::string& store, const std::string& run,
                                                   const std::string& workspace);

}  // namespace annals::agent
