#include "hosts/common/cursor_state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>

#include "base/text.hpp"

namespace annals::hosts {
namespace {

constexpr std::size_t max_recent_keys = 64;

using KeyAndNumber = std::pair<Hash, std::int64_t>;

}  // namespace

void RecentKeys::put(Hash key, std::int64_t value) {
  take(key);
  if (entries_.size() >= max_recent_keys) entries_.erase(entries_.begin());
  entries_.emplace_back(key, value);
}

std::optional<std::int64_t> RecentKeys::take(Hash key) {
  const auto found = std::ranges::find(entries_, key, &KeyAndNumber::first);
  if (found == entries_.end()) return std::nullopt;
  const std::int64_t value = found->second;
  entries_.erase(found);
  return value;
}

bool RecentKeys::has(Hash key) const {
  return std::ranges::find(entries_, key, &KeyAndNumber::first) != entries_.end();
}

void CursorState::keep(std::string_view name, std::string& field) const {
  if (target_) {
    if (!field.empty()) target_->state.emplace(name, field);
    return;
  }
  const auto saved = source_.state.find(name);
  field = saved == source_.state.end() ? "" : saved->second;
}

void CursorState::keep(std::string_view name, std::int64_t& field) const {
  std::string text = field == 0 ? "" : std::to_string(field);
  keep(name, text);
  field = parse_integer(text).value_or(0);
}

void CursorState::keep(std::string_view name, Hash& field) const {
  auto number = static_cast<std::int64_t>(field);
  keep(name, number);
  field = static_cast<Hash>(number);
}

void CursorState::keep(std::string_view name, bool& field) const {
  std::int64_t number = field ? 1 : 0;
  keep(name, number);
  field = number != 0;
}

void CursorState::keep(std::string_view name, RecentKeys& field) const {
  std::string text;
  for (const auto& [key, value] : field.entries_) {
    text += fmt::format("{} {} ", static_cast<std::int64_t>(key), value);
  }
  keep(name, text);
  field.clear();
  const std::vector<std::string_view> numbers = split(text, ' ');
  for (std::size_t at = 0; at + 1 < numbers.size(); at += 2) {
    field.entries_.emplace_back(parse_integer(numbers[at]).value_or(0),
                                parse_integer(numbers[at + 1]).value_or(0));
  }
}

}  // namespace annals::hosts
