// The pieces that text output is made of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace annals::ops {

struct Style {
  bool has_colour = false;
  std::size_t columns = 0;  // Zero if the output is not a terminal.
  bool shows_workspaces = false;
  std::string program = "annals";  // With the flags that a suggested command must repeat.

  [[nodiscard]] std::string bold(std::string_view text) const { return painted("1", text); }
  [[nodiscard]] std::string dim(std::string_view text) const { return painted("2", text); }
  [[nodiscard]] std::string name(std::string_view text) const { return painted("36", text); }
  [[nodiscard]] std::string bad(std::string_view text) const { return painted("31", text); }
  [[nodiscard]] std::string match(std::string_view text) const { return painted("1;33", text); }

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

// "950", "12.3k", "4.0M".
[[nodiscard]] std::string rounded(std::int64_t number);
[[nodiscard]] std::string byte_size(std::int64_t bytes);

// The first row is the heading. `alignment` has an 'l' or an 'r' for each column. The last column
// is cut to the terminal's width. Cells may hold stored text.
[[nodiscard]] std::string table(std::vector<std::vector<std::string>> rows,
                                std::string_view alignment, const Style& style);

}  // namespace annals::ops
