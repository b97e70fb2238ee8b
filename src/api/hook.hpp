// What the hook door asks for.
#pragma once

#include "api/context.hpp"
#include "insight/advice.hpp"

namespace annals::api {

// Throws on any fault, for the door to record.
[[nodiscard]] insight::Advice run_hook(Context& context, const std::string& host,
                                       logs::HookPayload payload);

// Only at a session's start: no tool call waits for a network.
[[nodiscard]] bool hook_needs_server(Context& context, const logs::HookPayload& payload);

}  // namespace annals::api
