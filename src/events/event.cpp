#include "events/event.hpp"

#include <array>
#include <cstddef>

#include "base/text.hpp"

namespace annals {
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

void Event::mark(std::string_view name, std::string_view value) {
  if (!value.empty()) marks.push_back(std::string(name).append("=").append(value));
}

void Event::mark(std::string_view name, std::optional<std::int64_t> number) {
  if (number) mark(name, std::to_string(*number));
}

std::string_view Event::marked(std::string_view name) const {
  for (const std::string_view entry : marks) {
    if (entry.starts_with(name) && entry.substr(name.size()).starts_with('='))
      return entry.substr(name.size() + 1);
  }
  return {};
}

std::optional<std::int64_t> Event::marked_number(std::string_view name) const {
  constexpr std::int64_t largest = std::int64_t{1} << 50;  // So that sums cannot overflow.
  const std::optional<std::int64_t> number = parse_integer(marked(name));
  return number >= 0 && number < largest ? number : std::nullopt;
}

}  // namespace annals
