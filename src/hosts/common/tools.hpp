// Makes tool calls. Each host lists its own tools; the names of their arguments vary little.
#pragma once

#include <span>
#include <string_view>

#include "base/json.hpp"
#include "events/event.hpp"

namespace annals::hosts {

struct Tool {
  std::string_view name;
  ToolKind kind = ToolKind::other;
};

using Tools = std::span<const Tool>;

[[nodiscard]] ToolKind kind_of(Tools tools, std::string_view tool);

// With its arguments and, by its kind, its command, files and edits.
[[nodiscard]] Event tool_call(ToolKind kind, std::string_view tool, std::string_view call_id,
                              json::Value arguments);
[[nodiscard]] inline Event tool_call(Tools tools, std::string_view tool, std::string_view call_id,
                                     json::Value arguments) {
  return tool_call(kind_of(tools, tool), tool, call_id, arguments);
}

// The object that a string of JSON holds, else `arguments` itself.
[[nodiscard]] json::Value decode_arguments(json::Value arguments, json::Parser& parser);

// Marks the size of the text that its edits write.
void mark_written_bytes(Event& call);
// Adds the files of its edits to `files_edited`, each once.
void list_edited_files(Event& event);

}  // namespace annals::hosts
