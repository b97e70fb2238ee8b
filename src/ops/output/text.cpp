#include "ops/output/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "ops/output/layout.hpp"
#include "redact/output.hpp"

namespace annals::ops {
namespace {

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char& c : text) {
    const bool is_plain = is_alnum(c) || contains("/-._~", {&c, 1});
    encoded += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

}  // namespace

std::string Style::painted(std::string_view code, std::string_view text) const {
  return has_colour && !text.empty() ? fmt::format("\x1B[{}m{}{}", code, text, colour_end)
                                     : std::string(text);
}

std::string Style::link(std::string_view label, std::string_view path) const {
  if (linked_folder.empty()) return std::string(label);
  // A log may name any path, so it is resolved before it is trusted.
  const std::string file = real_path(
      path.starts_with('/') ? std::string(path) : fmt::format("{}/{}", linked_folder, path));
  if (!is_within(file, linked_folder) || !exists(file) || is_folder(file))
    return std::string(label);
  return fmt::format("\x1B]8;;file://{}\x1B\\{}{}", percent_encoded(machine + file), label,
                     link_end);
}

std::string safe(std::string_view text, std::size_t max_characters) {
  return redact::escape_for(text, redact::Destination::terminal, max_characters);
}

std::string safe_line(std::string_view text, std::size_t max_characters) {
  return one_line(safe(text), max_characters);
}

std::string indented_lines(std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(text, '\n'))
    lines.append(line.empty() ? "" : "  ").append(line).push_back('\n');
  return lines;
}

std::string with_backslashes(std::string_view text, std::string_view marks) {
  std::string escaped;
  for (const char& c : text) {
    if (contains(marks, {&c, 1})) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string more_in_json_note(std::size_t count) {
  return fmt::format("and {} more; --json lists them\n", count);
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
      widths[column] = std::max(widths[column], display_width(cells[column]));
    }
  }
  std::string text;
  std::string line;
  for (std::vector<std::string>& cells : rows) {
    line.clear();
    for (std::size_t column = 0; column < cells.size(); ++column) {
      std::string& cell = cells[column];
      if (column + 1 == cells.size() && style.columns != 0) {
        const std::size_t used = display_width(line);
        cell = cut_to_width(cell, std::max(style.columns, used + min_last_column) - used);
      }
      const std::size_t padding = widths[column] - display_width(cell);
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
