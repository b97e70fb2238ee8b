#include "redact/scan.hpp"

namespace annals::redact {

bool is_listed(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  const char first = to_lower(word.front());
  for (std::size_t at = list.find(first); at != std::string_view::npos;
       at = list.find(first, at + 1)) {
    const std::size_t end = at + word.size();
    if (end > list.size()) return false;
    const bool is_whole =
        (at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ');
    if (is_whole && same_letters(list.substr(at, word.size()), word)) return true;
  }
  return false;
}

std::size_t Scan::skip_one_of(std::size_t offset,
                              std::initializer_list<std::string_view> literals) const {
  for (const std::string_view literal : literals) {
    if (has(offset, literal)) return offset + literal.size();
  }
  return offset;
}

std::size_t Scan::skip_escape(std::size_t offset, char letter) const {
  // Each level of JSON doubles the backslashes, so three are an escaped backslash and an escape.
  const std::size_t end = skip(offset, is_backslash, 4);
  return end > offset && end - offset != 3 && at(end) == letter ? end + 1 : offset;
}

std::size_t Scan::skip_blanks(std::size_t from) const {
  std::size_t end = from;
  while (end - from < lookaround) {
    const std::size_t next = is_blank(at(end)) ? end + 1 : skip_escape(end, 't');
    if (next == end) break;
    end = next;
  }
  return end;
}

std::size_t Scan::skip_escape_tail(std::size_t offset) const {
  const char before = at(offset - 1);
  if (before == '\\') {
    if (is_one_of(at(offset), "nrt")) return offset + 1;
    if (at(offset) == 'u' && skip(offset + 1, is_hex, 4) == offset + 5) return offset + 5;
    if (at(offset) == 'x' && skip(offset + 1, is_hex, 2) == offset + 3) return offset + 3;
  } else if (before == '%') {
    if (is_one_of(at(offset), "02357") && is_hex(at(offset + 1))) return offset + 2;
  } else if (before == '[' || before == ';') {
    const std::size_t last = skip(offset, is_digit, 3);
    const bool is_colour = last > offset || at(offset - 2) == '\x1B';
    if (is_colour && is_one_of(at(last), "mK")) return last + 1;
  }
  return offset;
}

bool Scan::starts_word(std::size_t offset) const {
  return !is_alnum(at(offset - 1)) || skip_escape_tail(skip_back(offset, is_alnum)) == offset;
}

bool Scan::ends_line(std::size_t offset) const {
  if (offset >= text.size()) return true;
  const char c = text[offset];
  if (c != '\\') return c == '\n' || c == '\r';
  return skip_escape(offset, 'n') > offset || skip_escape(offset, 'r') > offset;
}

}  // namespace annals::redact
