// Lines as their file has them. Agents show a file behind line numbers, a diff's signs, grep's
// file and line, a service's name or comment marks, and often inside a JSON string. Every rule that
// cares where a line starts, or what the next one holds, asks here.
#pragma once

#include <cstddef>
#include <optional>

#include "redact/scan.hpp"

namespace annals::redact {

//   deploy.yaml:21:+  - name: x
//   ^start              ^content, with an indent of 5
struct Line {
  std::size_t start = 0;
  std::size_t content = 0;
  // Signs, list dashes and comment marks count as columns, so a diff's lines stay aligned.
  std::size_t indent = 0;
};

// How far these functions read by default. A rule that passes `whole_line` must return how far it
// read, as with any reading past the lookaround.
inline constexpr std::size_t usual_line = 320;
inline constexpr std::size_t whole_line = std::string_view::npos;

// Where the line that holds `from` ends: at a break, or with the JSON string that it is in.
[[nodiscard]] std::optional<std::size_t> end_of_line(const Scan& scan, std::size_t from,
                                                     std::size_t at_most = usual_line);
// Whether nothing but blanks or a comment is left of the line.
[[nodiscard]] bool is_rest_of_line_empty(const Scan& scan, std::size_t from);

// Where the word that holds `offset` starts. It may have dashes, but not those of grep's
// "file-21-", nor the letter of an escape before it.
[[nodiscard]] std::size_t start_of_word(const Scan& scan, std::size_t offset);

[[nodiscard]] std::optional<Line> line_holding(const Scan& scan, std::size_t offset,
                                               std::size_t at_most = usual_line);
// The line, if only its prefix and indent stand before `offset`.
[[nodiscard]] std::optional<Line> line_starting_at(const Scan& scan, std::size_t offset);
[[nodiscard]] std::optional<Line> next_line(const Scan& scan, std::size_t from,
                                            std::size_t at_most = usual_line);
[[nodiscard]] std::optional<Line> previous_line(const Scan& scan, const Line& line,
                                                std::size_t at_most = usual_line);

}  // namespace annals::redact
