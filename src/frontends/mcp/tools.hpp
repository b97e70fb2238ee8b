// The tools: each is one or several rows of the operation table, with some of their parameters.
#pragma once

#include <nlohmann/json.hpp>

#include "api/operations.hpp"
#include "base/json.hpp"

namespace annals::mcp {

using Json = nlohmann::ordered_json;

[[nodiscard]] Json tool_definitions();
[[nodiscard]] bool has_tool(std::string_view name);

struct ToolRequest {
  const api::Operation* operation = nullptr;
  api::Arguments arguments;
};

// On top of the server's own arguments. Throws `usage`.
[[nodiscard]] ToolRequest request_for(std::string_view name, json::Value given,
                                      api::Arguments arguments);

}  // namespace annals::mcp
