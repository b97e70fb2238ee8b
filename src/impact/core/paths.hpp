// Paths from the top of the repository, which itself is "".
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace annals::impact {

// As ==, but it seldom calls memcmp, which would take a sixth of a scan.
[[nodiscard, gnu::always_inline]] constexpr bool is_same_word(std::string_view one,
                                                              std::string_view other) {
  if (one.size() != other.size()) return false;
  return one.empty() || (one.front() == other.front() && (one.size() == 1 || one == other));
}

// As is_one_of(), with that faster comparison.
[[nodiscard]] inline bool is_among(std::string_view word,
                                   std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words,
                             [word](std::string_view any) { return is_same_word(any, word); });
}

[[nodiscard]] std::string_view folder_of(std::string_view path);
// With its dot.
[[nodiscard]] std::string_view extension_of(std::string_view path);
// A `path` that starts with a slash is from the top. One that leaves the top starts with "..".
[[nodiscard]] std::string joined(std::string_view folder, std::string_view path);
[[nodiscard]] bool is_under(std::string_view path, std::string_view folder);
// Whether either folder holds the other.
[[nodiscard]] bool are_nested(std::string_view one, std::string_view other);
// `path` must be under `folder`.
[[nodiscard]] std::string_view below(std::string_view folder, std::string_view path);
[[nodiscard]] bool is_relative(std::string_view specifier);

// Visits the folders that hold `path`, the nearest first, until `visit` returns true.
bool any_folder_above(std::string_view path, const auto& visit) {
  do {
    path = folder_of(path);
    if (visit(path)) return true;
  } while (!path.empty());
  return false;
}

// Whether one of the folders that hold `path` has such a name.
[[nodiscard]] bool has_folder(std::string_view path, std::initializer_list<std::string_view> names);
// In an installed package or a tool's cache.
[[nodiscard]] bool is_installed(std::string_view path);
// `path` as a program that starts in `folder` names it. It cannot be taken for a flag.
[[nodiscard]] std::string as_argument(std::string_view folder, std::string_view path);

void sort_unique(auto& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

}  // namespace annals::impact
