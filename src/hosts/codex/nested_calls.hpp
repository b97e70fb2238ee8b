// The calls that a script makes. Codex logs each when it has ended, as one item that holds both
// what was asked and what came of it.
#pragma once

#include "base/json.hpp"
#include "events/event.hpp"

namespace annals::hosts::codex {

struct NestedCall {
  Event call;
  Event result;
};

[[nodiscard]] NestedCall nested_command(std::string_view id, json::Value item);
[[nodiscard]] NestedCall nested_patch(std::string_view id, json::Value item);
[[nodiscard]] NestedCall nested_mcp_call(std::string_view id, json::Value item);

[[nodiscard]] bool has_failed(json::Value item);

}  // namespace annals::hosts::codex
