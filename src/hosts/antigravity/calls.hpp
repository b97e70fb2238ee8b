// Antigravity's tool calls, whose arguments have names of their own, and their results.
#pragma once

#include <string_view>

#include "base/json.hpp"
#include "events/event.hpp"

namespace annals::hosts::antigravity {

// With `is_encoded`, each argument is JSON inside a string.
[[nodiscard]] Event call_of(json::Value call, std::string_view call_id, bool is_encoded);
[[nodiscard]] Event result_of(json::Value step, std::string_view call_id);

}  // namespace annals::hosts::antigravity
