// The pieces that text output is made of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace annals::ops {

inline constexpr std::string_view colour_end = "\x1B[0m";
inline constexpr std::string_view link_end = "\x1B]8;;\x1B\\";

// Colours come from the terminal's own palette. There is no yellow, which a light background
// swallows, and no blue, which a dark one does.
struct Style {
  bool has_colour = false;
  std::size_t columns = 0;  // Zero if the output is not a terminal.
  bool wraps = false;       // At those columns.
  // The real path of the folder whose files are clickable; empty if none are.
  std::string linked_folder;
  std::string machine;  // Its name, by which a terminal tells a remote file from a local one.
  bool shows_workspaces = false;
  std::string program = "annals";  // With the flags that a suggested command must repeat.

  [[nodiscard]] std::string bold(std::string_view text) const { return painted("1", text); }
  [[nodiscard]] std::string dim(std::string_view text) const { return painted("2", text); }
  [[nodiscard]] std::string name(std::string_view text) const { return painted("36", text); }
  [[nodiscard]] std::string bad(std::string_view text) const { return painted("31", text); }
  [[nodiscard]] std::string match(std::string_view text) const { return painted("1;35", text); }
  [[nodiscard]] std::string good(std::string_view text) const { return painted("32", text); }

  // The safe `label`, as a link if `path` is a file in the linked folder. The path may be stored
  // text, and may be relative to that folder.
  [[nodiscard]] std::string link(std::string_view label, std::string_view path) const;

 private:
  [[nodiscard]] std::string painted(std::string_view code, std::string_view text) const;
};

struct TextOutput {
  std::string result;  // For standard output.
  std::string notes;   // For standard error.
};

// Stored text, made safe for a terminal.
[[nodiscard]] std::string safe(std::string_view text, std::size_t max_characters = 0);
[[nodiscard]] std::string safe_line(std::string_view text, std::size_t max_characters = SIZE_MAX);

// Two spaces before each line that is not empty, and a newline after each. The text must be safe.
[[nodiscard]] std::string indented_lines(std::string_view text);
// A backslash before each of the `marks`, which Markdown then shows as they are.
[[nodiscard]] std::string with_backslashes(std::string_view text, std::string_view marks);
// "and 3 more; --json lists them", as a line.
[[nodiscard]] std::string more_in_json_note(std::size_t count);

// "950", "12.3k", "4.0M".
[[nodiscard]] std::string rounded(std::int64_t number);
[[nodiscard]] std::string byte_size(std::int64_t bytes);

// The least that a table's last column is cut to.
inline constexpr std::size_t min_last_column = 24;

// The first row is the heading. `alignment` has an 'l' or an 'r' for each column. The last column
// is cut to the terminal's width. Cells may hold stored text.
[[nodiscard]] std::string table(std::vector<std::vector<std::string>> rows,
                                std::string_view alignment, const Style& style);

}  // namespace annals::ops
