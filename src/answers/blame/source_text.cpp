#include "answers/blame/source_text.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::answers {

std::optional<LineRange> parse_line_range(std::string_view text) {
  const std::size_t gap = std::min(text.find_first_of("-,"), text.size());
  const std::optional<std::int64_t> first = parse_integer(trim(text.substr(0, gap)));
  const std::optional<std::int64_t> last =
      gap < text.size() ? parse_integer(trim(text.substr(gap + 1))) : first;
  if (!first || !last || *last < 0) return std::nullopt;
  return LineRange{static_cast<std::size_t>(*first), static_cast<std::size_t>(*last)};
}

LineRange within(LineRange range, std::size_t count, const std::string& path) {
  if (range.first < 1 || range.last < range.first)
    throw Error(ErrorCode::bad_input, "lines count from 1, and a range starts with its first line");
  if (range.first > count)
    throw Error(ErrorCode::bad_input,
                fmt::format("{} has no line {}: it has {}", path, range.first,
                            counted(static_cast<std::int64_t>(count), "line")));
  return {range.first, std::min(range.last, count)};
}

std::string whole_path(const std::string& top, const std::string& path) {
  return path.starts_with('/') ? path : top + "/" + path;
}

std::vector<std::string> lines_to_blame(const std::string& top, const std::string& path,
                                        const redact::Redactor& redactor) {
  const std::string whole = whole_path(top, path);
  if (!stamp_of_file(whole))
    throw Error(ErrorCode::not_found, fmt::format("there is no file {} now", path),
                fmt::format("annals why {} shows what sessions did to it", shell_quoted(path)));
  const std::string content = read_file(whole, max_blamed_bytes);
  if (is_binary(content))
    throw Error(ErrorCode::bad_input,
                fmt::format("{} is not text in UTF-8, so it has no lines", path));
  return redacted_lines(content, redactor);
}

std::optional<std::string> read_source(const std::string& top, const std::string& path) {
  const std::string whole = whole_path(top, path);
  const std::optional<FileStamp> stamp = stamp_of_file(whole);
  if (!stamp || stamp->size > max_blamed_bytes) return std::nullopt;
  return read_file(whole, max_blamed_bytes);
}

bool is_binary(std::string_view content) { return content.find('\0') != std::string_view::npos; }

std::vector<std::string> redacted_lines(std::string_view content,
                                        const redact::Redactor& redactor) {
  std::string text = valid_utf8(without_bom(content));
  std::vector<TextRange> ranges;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    ranges.push_back({begin, end > begin && text[end - 1] == '\r' ? end - 1 : end});
    begin = end + 1;
  }
  // The whole text is redacted at once, as a secret may span lines.
  std::vector<TextRange*> followed;
  followed.reserve(ranges.size());
  for (TextRange& range : ranges) followed.push_back(&range);
  redactor.apply(text, followed);
  std::vector<std::string> lines;
  lines.reserve(ranges.size());
  for (const TextRange& range : ranges) lines.emplace_back(range.in(text));
  return lines;
}

}  // namespace annals::answers
