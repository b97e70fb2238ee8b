// What the hook frontend asks for.
#pragma once

#include "agent/advice.hpp"
#include "ops/context/context.hpp"

namespace annals::ops {

// Throws on any fault, for the frontend to record.
[[nodiscard]] agent::Advice run_hook(Context& context, const std::string& host,
                                     hosts::HookPayload payload);

// Only at a session's start: no tool call waits for a network.
[[nodiscard]] bool hook_needs_server(Context& context, const hosts::HookPayload& payload);

}  // namespace annals::ops
