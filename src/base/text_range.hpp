// A piece of a text by its offsets, which stay good when the text is copied or stored.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace annals {

struct TextRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  // Whatever part of it lies within `text`.
  [[nodiscard]] std::string_view in(std::string_view text) const {
    const std::size_t from = std::min(begin, text.size());
    return text.substr(from, std::max(end, from) - from);
  }
  bool operator==(const TextRange&) const = default;
};

}  // namespace annals
