#include "events/event.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace annals {
namespace {

constexpr std::array<std::string_view, 9> kind_names = {"prompt",     "reply",       "reasoning",
                                                        "tool_call",  "tool_result", "todo",
                                                        "compaction", "notice",      "model_call"};

constexpr auto tool_kind_names =
    std::to_array<std::string_view>({"other", "shell", "read", "write", "edit", "remove", "patch",
                                     "subagent", "todo", "question", "wait", "script"});
constexpr auto edit_kind_names =
    std::to_array<std::string_view>({"replace", "write", "remove", "move"});

template <class Kind>
std::optional<Kind> kind_named(std::string_view name, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Kind>(found - names.begin());
}

}  // namespace

std::string_view name_of(EventKind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }
std::string_view name_of(ToolKind kind) {
  return tool_kind_names.at(static_cast<std::size_t>(kind));
}
std::string_view name_of(FileEdit::Kind kind) {
  return edit_kind_names.at(static_cast<std::size_t>(kind));
}

std::optional<EventKind> event_kind_named(std::string_view name) {
  return kind_named<EventKind>(name, kind_names);
}
std::optional<ToolKind> tool_kind_named(std::string_view name) {
  return kind_named<ToolKind>(name, tool_kind_names);
}
std::optional<FileEdit::Kind> edit_kind_named(std::string_view name) {
  return kind_named<FileEdit::Kind>(name, edit_kind_names);
}

std::string hashed_folder(std::string_view sha256_of_path) {
  return "folder-" + std::string(sha256_of_path.substr(0, 12));
}

Tokens& Tokens::operator+=(const Tokens& other) {
  input += other.input;
  output += other.output;
  cache_read += other.cache_read;
  cache_write += other.cache_write;
  return *this;
}

}  // namespace annals
