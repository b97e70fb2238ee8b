#include "ops/output/prose.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "ops/output/layout.hpp"

namespace annals::ops {
namespace {

// The size of the indentation and the "- ", "> " or "12. " that start a line.
std::size_t list_marker_size(std::string_view line) {
  const std::size_t start = std::min(line.find_first_not_of(' '), line.size());
  if (starts_with_one_of(line.substr(start), {"- ", "* ", "+ ", "> "})) return start + 2;
  const std::size_t end = std::min(line.find_first_not_of("0123456789", start), line.size());
  return end > start && line.substr(end).starts_with(". ") ? end + 2 : start;
}

bool is_markdown_heading(std::string_view line) {
  const std::size_t level = line.find_first_not_of('#');
  return level > 0 && level < line.size() && line[level] == ' ';
}

// Colours `code` and **bold**.
std::string with_emphasis(std::string_view line, const Style& style) {
  std::string text;
  while (!line.empty()) {
    const std::string_view mark = line.starts_with('`') ? "`" : "**";
    const std::size_t end =
        line.starts_with(mark) ? line.find(mark, mark.size()) : std::string_view::npos;
    if (end == std::string_view::npos) {
      text += line.front();
      line.remove_prefix(1);
      continue;
    }
    const std::string_view span = line.substr(0, end + mark.size());
    text += mark == "`" ? style.name(span) : style.bold(span);
    line.remove_prefix(span.size());
  }
  return text;
}

}  // namespace

std::string prose_lines(std::string_view margin, std::string_view markdown, const Style& style) {
  const std::string body = safe(markdown);
  const std::string indent(display_width(margin), ' ');
  std::string text;
  bool is_in_code = false;
  for (const std::string_view line : split(trim(body), '\n')) {
    const std::string start = text.empty() ? std::string(margin) : indent;
    if (trim(line).empty()) {
      text += "\n";
    } else if (starts_with_one_of(trim(line), {"```", "~~~"})) {
      is_in_code = !is_in_code;
      text += wrapped(start, style.dim(line), style);
    } else if (is_in_code) {
      text += wrapped(start, line, style);
    } else if (is_markdown_heading(line)) {
      text += wrapped(start, style.bold(line), style);
    } else {
      const std::size_t marker = std::min(list_marker_size(line), style.columns / 2);
      text += wrapped(start + std::string(line.substr(0, marker)),
                      with_emphasis(line.substr(marker), style), style);
    }
  }
  return text;
}

}  // namespace annals::ops
