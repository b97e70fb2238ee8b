#include "logs/event.hpp"

#include <array>
#include <cstddef>

namespace annals::logs {
namespace {

constexpr std::array<std::string_view, 9> kind_names = {"prompt",     "reply",       "reasoning",
                                                        "tool_call",  "tool_result", "todo",
                                                        "compaction", "notice",      "model_call"};

}  // namespace

std::string_view name_of(EventKind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

std::optional<EventKind> event_kind_named(std::string_view name) {
  for (std::size_t number = 0; number < kind_names.size(); ++number) {
    if (kind_names[number] == name) return static_cast<EventKind>(number);
  }
  return std::nullopt;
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

}  // namespace annals::logs
