// A file's text as blame compares and shows it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "redact/redactor.hpp"

namespace annals::answers {

inline constexpr std::int64_t max_blamed_bytes = std::int64_t{16} << 20;

struct LineRange {
  std::size_t first = 1;  // From 1.
  std::size_t last = SIZE_MAX;
};

// "12", "12-20" or "12,20".
[[nodiscard]] std::optional<LineRange> parse_line_range(std::string_view text);
// Cut to a file of `count` lines. Throws `bad_input` if it has none of them.
[[nodiscard]] LineRange within(LineRange range, std::size_t count, const std::string& path);

// A path is from `top`, unless it is absolute.
[[nodiscard]] std::string whole_path(const std::string& top, const std::string& path);
// Nothing if it is no file, or is larger than the limit.
[[nodiscard]] std::optional<std::string> read_source(const std::string& top,
                                                     const std::string& path);
// As redacted_lines(). Throws if the file is not there, is too large or is not text.
[[nodiscard]] std::vector<std::string> lines_to_blame(const std::string& top,
                                                      const std::string& path,
                                                      const redact::Redactor& redactor);

[[nodiscard]] bool is_binary(std::string_view content);

// Redacted as the logs were, with each line still at its number. They have no line endings.
[[nodiscard]] std::vector<std::string> redacted_lines(std::string_view content,
                                                      const redact::Redactor& redactor);

}  // namespace annals::answers
