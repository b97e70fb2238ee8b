#include "ops/output/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "redact/output.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t min_last_column = 24;

}  // namespace

std::string Style::painted(std::string_view code, std::string_view text) const {
  return has_colour && !text.empty() ? fmt::format("\x1B[{}m{}\x1B[0m", code, text)
                                     : std::string(text);
}

std::string safe(std::string_view text, std::size_t max_characters) {
  return redact::escape_for(text, redact::Destination::terminal, max_characters);
}

std::string safe_line(std::string_view text, std::size_t max_characters) {
  return one_line(safe(text), max_characters);
}

std::string rounded(std::int64_t number) {
  auto value = static_cast<double>(number);
  std::string_view units = " kMGT";
  // From 999.95 on, one decimal would print as "1000.0".
  for (; value >= 999.95 && units.size() > 1; value /= 1000) units.remove_prefix(1);
  return units.front() == ' ' ? std::to_string(number)
                              : fmt::format("{:.1f}{}", value, units.front());
}

std::string byte_size(std::int64_t bytes) {
  std::string size = rounded(bytes) + "B";
  return size.insert(size.find_first_not_of("-0123456789."), " ");
}

std::string table(std::vector<std::vector<std::string>> rows, std::string_view alignment,
                  const Style& style) {
  std::vector<std::size_t> widths(alignment.size());
  for (std::vector<std::string>& cells : rows) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (!cells[column].empty()) cells[column] = safe_line(cells[column]);
      widths[column] = std::max(widths[column], count_characters(cells[column]));
    }
  }
  std::string text;
  std::string line;
  for (std::vector<std::string>& cells : rows) {
    line.clear();
    for (std::size_t column = 0; column < cells.size(); ++column) {
      std::string& cell = cells[column];
      if (column + 1 == cells.size() && style.columns != 0) {
        const std::size_t used = count_characters(line);
        cell = one_line(cell, std::max(style.columns, used + min_last_column) - used);
      }
      const std::size_t padding = widths[column] - count_characters(cell);
      const std::size_t before = alignment[column] == 'r' ? padding : 0;
      line.append(before, ' ').append(cell).append(padding - before + 2, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    // The heading.
    if (text.empty()) line = style.dim(line);
    text.append(line).push_back('\n');
  }
  return text;
}

}  // namespace annals::ops
