// The pieces that JSON output is made of.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace annals::ops {

using Json = nlohmann::ordered_json;

// Null for an empty text, no number, or an id or a time of zero.
[[nodiscard]] Json or_null(const std::string& text);
[[nodiscard]] Json or_null(const std::optional<std::int64_t>& number);
[[nodiscard]] Json id_or_null(std::int64_t id);
[[nodiscard]] Json time_json(Time time);

// Stored text, made safe for a program and cut to `max_characters` unless that is zero.
[[nodiscard]] std::string stored(std::string_view text, std::size_t max_characters = 0);

// An array of `convert(item)`, also where there is no item.
template <class Item>
[[nodiscard]] Json json_array(const std::vector<Item>& items, Json (*convert)(const Item&)) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(convert(item));
  return array;
}

}  // namespace annals::ops
