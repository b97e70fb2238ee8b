#include "redact/lines.hpp"

namespace annals::redact {
namespace {

constexpr std::size_t longest_path = 240;
constexpr int most_prefixes = 4;

// Past the line break at `offset`, real or escaped any number of times. `offset` if there is none.
std::size_t skip_line_break(const Scan& scan, std::size_t offset) {
  const std::size_t after_return =
      scan.at(offset) == '\r' ? offset + 1 : scan.skip_escape(offset, 'r');
  if (scan.at(after_return) == '\n') return after_return + 1;
  return scan.skip_escape(after_return, 'n');
}

bool closes_json_string(const Scan& scan, std::size_t offset) {
  if (scan.at(offset) != '"' || scan.at(offset - 1) == '\\') return false;
  return offset + 1 == scan.text.size() || scan.at(offset + 1) == '}' || scan.has(offset, "\",\"");
}

bool is_start_of_line(const Scan& scan, std::size_t offset) {
  const char before = scan.at(offset - 1);
  return offset == 0 || before == '\n' || (before == 'n' && scan.at(offset - 2) == '\\');
}

bool is_start_of_json_string(const Scan& scan, std::size_t offset) {
  if (scan.at(offset - 1) != '"') return false;
  const std::size_t quote = scan.skip_back(offset - 1, is_backslash);
  return quote == 0 || scan.follows(quote, "\":") || scan.follows(quote, "\": ");
}

// Each of the next functions returns the end of its kind of prefix, or `at` if there is none.

// "21\t", "21→", "00021| ", "L21: ", "21 │", and grep's "21:" and "21-".
std::size_t skip_line_number(const Scan& scan, std::size_t at, bool is_indented) {
  const std::size_t digits = scan.at(at) == 'L' ? at + 1 : at;
  const std::size_t end = scan.skip(digits, is_digit, 7);
  if (end == digits) return at;
  for (const std::string_view mark : {"\t", "→", "\\u2192", "|", " |", " │", ": "}) {
    if (scan.has(end, mark)) return end + mark.size() - (mark == ": " ? 1 : 0);
  }
  if (const std::size_t tab = scan.skip_escape(end, 't'); tab > end) return tab;
  if (scan.at(end) == ' ' && !is_rest_of_line_empty(scan, end)) return end;
  return !is_indented && is_one_of(scan.at(end), ":-") ? end + 1 : at;
}

// "2026-03-14T09:26:53.589Z", as container and CI logs have it.
std::size_t skip_timestamp(const Scan& scan, std::size_t at) {
  const auto is_time_byte = [](char c) { return is_digit(c) || is_one_of(c, "-:.TZ+"); };
  const std::size_t end = scan.skip(at, is_time_byte, 40);
  return end - at >= 19 && scan.at(end) == ' ' ? end : at;
}

bool is_path_byte(char c) { return is_base64url(c) || is_one_of(c, "./@~+[]()") || !is_ascii(c); }

bool has_file_extension(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  return dot != std::string_view::npos &&
         is_listed(path.substr(dot + 1),
                   "yaml yml json env xml plist tf tfvars toml ini cfg conf config properties txt "
                   "md csv pem log sh py js ts go rb java netrc npmrc example local");
}

// grep's "file:21:" and "file-21-", and without -n its "file:" and "file-".
std::size_t skip_file_name(const Scan& scan, std::size_t at, bool is_indented) {
  const std::size_t path_end = scan.skip(at, is_path_byte, longest_path);
  std::size_t unnumbered = at;
  std::size_t numbered = at;
  for (std::size_t mark = at + 1; mark <= path_end; ++mark) {
    const char sign = scan.at(mark);
    if (sign != ':' && (sign != '-' || is_indented)) continue;
    const std::string_view path = scan.view({at, mark});
    const std::size_t number_end = scan.skip(mark + 1, is_digit, 7);
    if (number_end > mark + 1 && scan.at(number_end) == sign) {
      // The name itself may hold "-21-", but hardly after its extension.
      numbered = number_end + 1;
      if (has_file_extension(path)) break;
    } else if (!is_indented && unnumbered == at &&
               (has_file_extension(path) || (sign == ':' && contains(path, "/")))) {
      unnumbered = mark + 1;
    }
  }
  return numbered > at ? numbered : unnumbered;
}

// docker compose's "web-1  | ", and the "[web] " of other process managers.
std::size_t skip_service_name(const Scan& scan, std::size_t at) {
  const std::size_t name_end = scan.skip(at, is_path_byte, lookaround);
  if (name_end == at || scan.at(name_end) != ' ') return at;
  if (scan.at(at) == '[' && scan.at(name_end - 1) == ']') return name_end;
  const std::size_t bar = scan.skip(name_end, is_blank, 32);
  return scan.at(bar) == '|' && scan.at(bar + 1) != '|' ? bar + 1 : at;
}

std::size_t skip_locator(const Scan& scan, std::size_t at, bool is_indented) {
  std::size_t end = skip_timestamp(scan, at);
  if (end == at) end = skip_line_number(scan, at, is_indented);
  if (end == at) end = skip_file_name(scan, at, is_indented);
  if (end == at) end = skip_service_name(scan, at);
  return end;
}

// One column of blank, sign or comment mark.
std::size_t skip_margin_column(const Scan& scan, std::size_t at) {
  const char c = scan.at(at);
  if (is_blank(c) || is_one_of(c, "+->#*;!")) return at + 1;
  if (c == '<' && is_blank(scan.at(at + 1))) return at + 1;
  if (scan.has(at, "//")) return at + 2;
  return scan.skip_escape(at, 't');
}

Line read_prefix(const Scan& scan, std::size_t start) {
  Line line{.start = start, .content = start};
  for (int prefixes = 0;; ++prefixes) {
    line.indent = 0;
    while (line.indent < lookaround) {
      const std::size_t next = skip_margin_column(scan, line.content);
      if (next == line.content) break;
      line.content = next;
      ++line.indent;
    }
    // One column may be what is left of the prefix before.
    const bool is_indented = line.indent > (prefixes == 0 ? 0 : 1);
    const std::size_t end = skip_locator(scan, line.content, is_indented);
    if (end == line.content || prefixes == most_prefixes) return line;
    line.content = end;
  }
}

}  // namespace

std::optional<std::size_t> end_of_line(const Scan& scan, std::size_t from, std::size_t at_most) {
  for (std::size_t at = from; at - from <= at_most; ++at) {
    if (scan.ends_line(at) || closes_json_string(scan, at)) return at;
  }
  return std::nullopt;
}

bool is_rest_of_line_empty(const Scan& scan, std::size_t from) {
  const std::size_t at = scan.skip_blanks(from);
  return scan.ends_line(at) || closes_json_string(scan, at) || (at > from && scan.at(at) == '#');
}

std::size_t start_of_word(const Scan& scan, std::size_t offset) {
  const std::size_t begin = scan.skip_back(offset, is_base64url);
  for (std::size_t dash = begin; dash < offset; ++dash) {
    if (scan.at(dash) != '-' || !is_digit(scan.at(dash - 1))) continue;
    if (scan.at(scan.skip_back(dash, is_digit) - 1) == '-' && scan.at(begin - 1) == '.')
      return dash + 1;
  }
  return std::min(scan.skip_escape_tail(begin), offset);
}

std::optional<Line> line_holding(const Scan& scan, std::size_t offset, std::size_t at_most) {
  for (std::size_t at = offset; offset - at <= at_most; --at) {
    if (is_start_of_line(scan, at)) return read_prefix(scan, at);
    // In a JSON file a string is part of its line. It is a file itself if `offset` opens it, if it
    // has several lines, or if the JSON is as compact as a program writes it.
    if (is_start_of_json_string(scan, at)) {
      const Line line = read_prefix(scan, at);
      if (line.content >= offset) return line;
      const auto end = scan.at(at - 2) == '\\' ? std::nullopt : end_of_line(scan, offset);
      if (end && (scan.at(*end) == '\\' || scan.follows(at, "\":\""))) return line;
    }
  }
  return std::nullopt;
}

std::optional<Line> line_starting_at(const Scan& scan, std::size_t offset) {
  const auto line = line_holding(scan, offset);
  return line && line->content >= offset ? line : std::nullopt;
}

std::optional<Line> next_line(const Scan& scan, std::size_t from, std::size_t at_most) {
  for (std::size_t at = from; at < scan.text.size() && at - from <= at_most; ++at) {
    if (scan.ends_line(at)) return read_prefix(scan, skip_line_break(scan, at));
  }
  return std::nullopt;
}

std::optional<Line> previous_line(const Scan& scan, const Line& line, std::size_t at_most) {
  if (line.start == 0 || !is_start_of_line(scan, line.start)) return std::nullopt;
  const std::size_t last = line.start - (scan.at(line.start - 1) == '\n' ? 1 : 2);
  return line_holding(scan, last, at_most);
}

}  // namespace annals::redact
