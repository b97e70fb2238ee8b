// Small operations on UTF-8 text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace annals {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
[[nodiscard]] constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
[[nodiscard]] constexpr bool is_alpha(char c) { return is_lower(c) || is_upper(c); }
[[nodiscard]] constexpr bool is_alnum(char c) { return is_alpha(c) || is_digit(c); }
[[nodiscard]] constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
[[nodiscard]] constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
[[nodiscard]] constexpr char to_lower(char c) {
  return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}

[[nodiscard]] inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

[[nodiscard]] inline bool is_one_of(std::string_view name,
                                    std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

[[nodiscard]] inline bool starts_with_one_of(std::string_view text,
                                             std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

// ASCII letters only.
[[nodiscard]] std::string to_lower(std::string_view text);
[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string_view without_bom(std::string_view text);
// The last line that is not blank, trimmed.
[[nodiscard]] std::string_view last_line(std::string_view text);

// Empty pieces are kept.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator);
// What is put in is not searched again. An empty `from` changes nothing.
void replace_all(std::string& text, std::string_view from, std::string_view to);
// The whole of `text` must be the number.
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text);

struct Character {
  char32_t code = 0;  // U+FFFD for a byte that is not UTF-8.
  std::size_t bytes = 1;
};

// The first character of `text`, which must not be empty.
[[nodiscard]] Character first_character(std::string_view text);
// Replaces each byte that is not UTF-8 by U+FFFD.
[[nodiscard]] std::string valid_utf8(std::string_view text);
[[nodiscard]] std::size_t count_characters(std::string_view text);
[[nodiscard]] std::string_view first_characters(std::string_view text, std::size_t count);
// The start of the character that holds byte `offset`.
[[nodiscard]] std::size_t character_start(std::string_view text, std::size_t offset);

// Runs of white space become one space, and past `max_characters` the line ends in "…".
[[nodiscard]] std::string one_line(std::string_view text, std::size_t max_characters);
// "1 session", "1,200 sessions".
[[nodiscard]] std::string counted(std::int64_t count, std::string_view noun);
[[nodiscard]] std::string with_commas(std::int64_t number);
// `word` as a POSIX shell reads it back; quoted only where needed.
[[nodiscard]] std::string shell_quoted(std::string_view word);
// The candidate within two edits of `typed`, or that starts with it; empty if there is none.
[[nodiscard]] std::string_view closest(std::string_view typed,
                                       const std::vector<std::string_view>& candidates);

}  // namespace annals
