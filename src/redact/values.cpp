#include "redact/values.hpp"

#include <array>

#include "redact/randomness.hpp"

namespace annals::redact {
namespace {

// As in b"…", r"…", f"…", L"…" and @"…".
std::size_t skip_string_prefix(const Scan& scan, std::size_t offset) {
  return scan.skip(offset, [](char c) { return is_one_of(c, "brfuL@"); }, 2);
}

// Each level of JSON inside JSON doubles the backslashes before a quote and adds one.
Value read_to_closing_quote(const Scan& scan, std::size_t begin, char quote, std::size_t escapes) {
  std::size_t backslashes = 0;
  std::size_t at = begin;
  for (; at < scan.text.size() && scan.text[at] != '\n' && scan.text[at] != '\r'; ++at) {
    const char c = scan.text[at];
    if (const std::size_t bytes = c == quote ? apostrophe_bytes(scan, at) : 0; bytes > 0) {
      at += bytes - 1;
      backslashes = 0;
      continue;
    }
    if (c == quote && (backslashes < escapes || backslashes % (2 * escapes + 2) == escapes)) {
      return {.span = {begin, at - std::min(backslashes, escapes)},
              .is_quoted = true,
              .read_to = at + 1};
    }
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return {.span = {begin, at}, .is_quoted = true, .read_to = at};
}

bool starts_next_pair(const Scan& scan, std::size_t offset) {
  const std::size_t end = scan.skip(offset, is_word_byte, 24);
  const bool is_joined = scan.at(end) == '=' || (scan.at(end) == ':' && scan.at(offset - 1) == ',');
  return end > offset + 1 && is_joined && is_readable(scan.view({offset, end}));
}

bool ends_bare_value(const Scan& scan, std::size_t offset) {
  const char c = scan.text[offset];
  if (is_alnum(c)) return false;
  const char next = scan.at(offset + 1);
  // From 0xE2 on, characters are dashes, curly quotes and Chinese text; below, accented letters.
  if (is_space(c) || c == '\x1B' || c == '\0' || static_cast<unsigned char>(c) >= 0xE2) return true;
  if (is_quote(c)) return !is_alnum(next) || scan.at(offset - 1) == '(';
  if (c == '\\') {
    const char escaped = scan.at(scan.skip(offset, is_backslash, 8));
    return is_quote(escaped) || is_one_of(escaped, "nrt\n");
  }
  if (c == '<') return next == '/';
  // The end of a link in Markdown.
  if (c == ')') return next == ']';
  if (c == '&' && next == '&') return is_space(scan.at(offset + 2));
  if (c == ',' && is_quote(next)) return true;
  return is_one_of(c, "&;,") && starts_next_pair(scan, offset + 1);
}

bool is_variable_name(std::string_view name) {
  if (name.empty() || !std::ranges::all_of(name, is_word_byte)) return false;
  if (is_digit(name.front())) return name.size() == 1;
  const bool has_digit = std::ranges::any_of(name, is_digit);
  if (std::ranges::none_of(name, is_lower))
    return !has_digit || contains(name, "_") || is_readable(name);
  return has_digit ? contains(name, "_") && is_readable(name)
                   : name.size() < 8 || is_readable(name);
}

bool is_shell_expansion(std::string_view value) {
  if (value.starts_with("\\$")) value.remove_prefix(1);
  if (value.size() < 2 || value.front() != '$') return false;
  if (value[1] == '{' || value[1] == '(' || value.starts_with("$env:")) return true;
  return is_variable_name(value.substr(1, value.find_first_of("/.-:$[", 1) - 1));
}

// %s, %v, %.*s, and an SQL statement's ?.
bool is_format_directive(std::string_view value) {
  if (value == "?") return true;
  return value.front() == '%' && value.size() <= 5 && is_one_of(value.back(), "svqdrwx");
}

// Unlike "{x7!Kp}", a password that happens to have brackets at its ends.
bool is_bracketed_name(std::string_view value) {
  const std::size_t kind = std::string_view("<{[%").find(value.front());
  if (kind == std::string_view::npos) return false;
  const std::size_t close = value.find(std::string_view(">}]%")[kind], 1);
  const std::string_view name = value.substr(1, close - 1);
  if (close != std::string_view::npos && close + 1 < value.size() && is_alnum(value[close + 1])) {
    return false;
  }
  const auto is_name_byte = [](char c) {
    return is_word_byte(c) || !is_ascii(c) || is_one_of(c, " -.:|/()[]'\"!,");
  };
  return std::ranges::all_of(name, is_name_byte) &&
         (std::ranges::none_of(name, is_digit) || is_readable(name));
}

}  // namespace

std::size_t apostrophe_bytes(const Scan& scan, std::size_t offset) {
  for (const std::string_view form : {R"('\'')", R"('\\'')", R"('"'"')", R"('\"'\"')"}) {
    if (scan.has(offset, form)) return form.size();
  }
  return 0;
}

bool opens_string(const Scan& scan, std::size_t offset) {
  const std::size_t start = skip_string_prefix(scan, offset);
  return is_quote(scan.at(scan.skip(start, is_backslash, 7)));
}

std::optional<Value> read_quoted(const Scan& scan, std::size_t offset) {
  const std::size_t start = skip_string_prefix(scan, offset);
  const std::size_t opening = scan.skip(start, is_backslash, 7);
  const char quote = scan.at(opening);
  if (!is_quote(quote)) return std::nullopt;
  // In a command that is itself in single quotes, such apostrophes are the quotes.
  if (const std::size_t bytes = apostrophe_bytes(scan, opening); bytes > 0) {
    const std::size_t begin = opening + bytes;
    const std::size_t close = scan.text.find_first_of("'\n", begin);
    if (close != std::string_view::npos && apostrophe_bytes(scan, close) == bytes)
      return Value{.span = {begin, close}, .is_quoted = true, .read_to = close + bytes};
  }
  if (scan.at(opening + 1) == quote && scan.at(opening + 2) == quote) {
    const std::size_t close = scan.text.find(scan.view({opening, opening + 3}), opening + 3);
    if (close != std::string_view::npos)
      return Value{.span = {opening + 3, close}, .is_quoted = true, .read_to = close + 3};
    return read_to_closing_quote(scan, opening + 3, quote, 0);
  }
  return read_to_closing_quote(scan, opening + 1, quote, opening - start);
}

Value read_bare(const Scan& scan, std::size_t offset, std::string_view separators,
                std::size_t at_most) {
  std::size_t end = offset;
  while (end < scan.text.size() && end - offset < at_most && !ends_bare_value(scan, end) &&
         !is_one_of(scan.text[end], separators)) {
    ++end;
  }
  const std::size_t read_to = end;
  const std::string_view word = scan.view({offset, end});
  const bool has_opener = word.find_first_of("([{") != std::string_view::npos;
  const std::string_view punctuation = has_opener ? ",;." : ",;.)]}";
  while (end > offset && is_one_of(scan.text[end - 1], punctuation)) --end;
  return {.span = {offset, end}, .read_to = read_to};
}

Value read_value(const Scan& scan, std::size_t offset) {
  const auto quoted = read_quoted(scan, offset);
  return quoted ? *quoted : read_bare(scan, offset, {}, lookaround);
}

bool is_placeholder(std::string_view value) {
  if (value.empty() || value.starts_with("{{") || value.starts_with("#{") ||
      value.starts_with("<%") || value.starts_with("%(") || value.starts_with("…") ||
      value.front() == marker_filler || is_format_directive(value)) {
    return true;
  }
  return is_shell_expansion(value) || is_bracketed_name(value) ||
         value.find_first_not_of(value.size() > 2 ? "*.xX" : "*.") == std::string_view::npos;
}

bool is_path_or_url(std::string_view value) {
  for (const std::string_view start : {"./", "../", "~/", "http://", "https://", "file://"}) {
    if (value.starts_with(start)) return true;
  }
  if (value.size() > 2 && is_alpha(value[0]) && value[1] == ':' && is_one_of(value[2], "\\/")) {
    return true;
  }
  if (value.starts_with('/')) {
    const std::string_view top = value.substr(1, value.find('/', 1) - 1);
    return is_listed(top, "tmp var mnt srv etc opt usr home users") || is_readable(value);
  }
  const std::size_t dot = value.rfind('.');
  return dot != std::string_view::npos &&
         is_listed(value.substr(dot + 1), "json pem txt yaml yml toml p12 key env");
}

bool is_prose_word(std::string_view word) {
  return is_listed(word,
                   "a an the and or not no to of for from in on at by as if is are was be can will "
                   "must should may with without when that this which it its you your instead "
                   "flag flags option options argument arg parameter value string str text "
                   "token tokens auth authentication authorization credentials scheme header "
                   "realm required optional requires too been has have does cannot used using new "
                   "await else any only than same here");
}

bool has_letter_and_digit(std::string_view value) {
  return std::ranges::any_of(value, is_alpha) && std::ranges::any_of(value, is_digit);
}

std::optional<std::string> decode_printable(std::string_view encoded) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
      "abcdefghijklmnopqrstuvwxyz"
      "0123456789+/";
  std::size_t bits = 0;
  std::size_t bit_count = 0;
  std::string decoded;
  for (const char c : encoded.substr(0, encoded.find('='))) {
    const std::size_t digit = digits.find(c);
    if (digit == std::string_view::npos) return std::nullopt;
    bits = (bits << 6U) | digit;
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    const std::size_t byte = (bits >> bit_count) & 0xFFU;
    if (byte < 0x20 || byte > 0x7E) return std::nullopt;
    decoded.push_back(static_cast<char>(byte));
  }
  return decoded;
}

std::size_t skip_chinese_joint(const Scan& scan, std::size_t at) {
  constexpr auto joints = std::to_array<std::string_view>(
      {" ",  ":",  "=",  "*",  "：", "＝", "　", "是", "为", "為", "就", "改", "成",
       "设", "設", "置", "定", "已", "修", "重", "叫", "“",  "‘",  "「", "『", "【"});
  for (int count = 0; count < 8; ++count) {
    const auto* const joint =
        std::ranges::find_if(joints, [&](std::string_view each) { return scan.has(at, each); });
    if (joint == joints.end()) break;
    at += joint->size();
  }
  return at;
}

}  // namespace annals::redact
