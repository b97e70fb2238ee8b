#include "render/page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "redact/exit.hpp"

namespace annals::render {
namespace {

constexpr std::size_t min_last_column = 24;

}  // namespace

std::string Style::painted(std::string_view code, std::string_view text) const {
  return has_colour && !text.empty() ? fmt::format("\x1B[{}m{}\x1B[0m", code, text)
                                     : std::string(text);
}

std::string safe(std::string_view text, std::size_t max_characters) {
  return redact::release(text, redact::Destination::terminal, max_characters);
}

std::string safe_line(std::string_view text, std::size_t max_characters) {
  return one_line(safe(text), max_characters);
}

std::string rounded(std::int64_t number) {
  auto value = static_cast<double>(number);
  std::string_view units = " kMGT";
  for (; value >= 999.95 && units.size() > 1; value /= 1000) units.remove_prefix(1);
  return units.front() == ' ' ? std::to_string(number)
                              : fmt::format("{:.1f}{}", value, units.front());
}

std::string byte_size(std::int64_t bytes) {
  std::string size = rounded(bytes) + "B";
  return size.insert(size.find_first_not_of("-0123456789."), " ");
}

std::string table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment,
                  const Style& style) {
  std::vector<std::size_t> widths(alignment.size());
  for (const std::vector<std::string>& cells : rows) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      widths[column] = std::max(widths[column], count_characters(safe_line(cells[column])));
    }
  }
  std::string text;
  for (const std::vector<std::string>& cells : rows) {
    std::string line;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::size_t used = count_characters(line);
      const bool is_cut = column + 1 == cells.size() && style.columns != 0;
      const std::string cell =
          safe_line(cells[column],
                    is_cut ? std::max(style.columns, used + min_last_column) - used : SIZE_MAX);
      const std::string padding(widths[column] - count_characters(cell), ' ');
      line += (alignment[column] == 'r' ? padding + cell : cell + padding) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += (text.empty() ? style.dim(line) : line) + "\n";
  }
  return text;
}

}  // namespace annals::render
