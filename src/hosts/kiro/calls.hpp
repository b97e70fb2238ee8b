// Kiro's tool calls, with the usual names for their arguments.
#pragma once

#include <string_view>

#include "base/json.hpp"
#include "events/event.hpp"

namespace annals::hosts::kiro {

[[nodiscard]] Event call_of(std::string_view tool, std::string_view call_id, json::Value input);

}  // namespace annals::hosts::kiro
