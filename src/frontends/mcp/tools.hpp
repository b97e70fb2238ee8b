// The tools: each is one or several rows of the operation table, with some of their parameters.
#pragma once

#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "ops/operations.hpp"

namespace annals::mcp {

using Json = nlohmann::ordered_json;

[[nodiscard]] Json tool_definitions();
[[nodiscard]] bool has_tool(std::string_view name);

struct ToolRequest {
  const ops::McpTool* tool = nullptr;
  const ops::Operation* operation = nullptr;
  ops::RawArguments arguments;
};

// On top of the server's own arguments. Throws `usage`.
[[nodiscard]] ToolRequest request_for(std::string_view name, json::Value given,
                                      ops::RawArguments arguments);

}  // namespace annals::mcp
