// What the built-in rules share: the text under scan, and the secrets found in it so far.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace annals::redact {

// Where findings overlap, the first of these names the whole.
enum class Evidence : std::uint8_t {
  key_block,
  format,
  likely_format,
  context,
  randomness,
  earlier_marker
};

struct Finding {
  TextRange span;
  std::string_view kind;
  Evidence evidence = Evidence::context;
};

[[nodiscard]] constexpr bool is_one_of(char c, std::string_view set) {
  return std::ranges::find(set, c) != set.end();
}
[[nodiscard]] constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
[[nodiscard]] constexpr bool is_backslash(char c) { return c == '\\'; }
[[nodiscard]] constexpr bool is_quote(char c) { return c == '"' || c == '\'' || c == '`'; }
[[nodiscard]] constexpr bool is_quote_or_escape(char c) { return is_quote(c) || is_backslash(c); }
[[nodiscard]] constexpr bool is_word_byte(char c) { return is_alnum(c) || c == '_'; }
[[nodiscard]] constexpr bool is_base64url(char c) { return is_word_byte(c) || c == '-'; }
// As in "spring.datasource.password".
[[nodiscard]] constexpr bool is_dotted_name_byte(char c) { return is_base64url(c) || c == '.'; }
[[nodiscard]] constexpr bool is_base64(char c) { return is_alnum(c) || is_one_of(c, "+/="); }
[[nodiscard]] constexpr bool is_hex(char c) {
  return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'f');
}
[[nodiscard]] constexpr bool same_letters(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}
// `list` holds words between single spaces. Case is ignored.
[[nodiscard]] bool is_listed(std::string_view word, std::string_view list);

// How far a rule may read without claiming what it read. This keeps the time linear.
inline constexpr std::size_t lookaround = 96;

// Rules see this in place of each byte of a marker, so none can take its words for a secret.
inline constexpr char marker_filler = '\x1A';

// Offsets outside the text, also those that wrapped below zero, read as NUL.
struct Scan {
  std::string_view text;
  std::vector<Finding> findings;
  // Certificates and the like, in order: random to the eye, but no secret.
  std::vector<TextRange> public_blocks;

  [[nodiscard]] char at(std::size_t offset) const {
    return offset < text.size() ? text[offset] : '\0';
  }
  [[nodiscard]] std::string_view view(TextRange span) const {
    return text.substr(std::min(span.begin, text.size()), span.end - span.begin);
  }
  // These two ignore case.
  [[nodiscard]] bool has(std::size_t offset, std::string_view literal) const {
    return same_letters(view({offset, offset + literal.size()}), literal);
  }
  [[nodiscard]] bool follows(std::size_t offset, std::string_view literal) const {
    return offset >= literal.size() && has(offset - literal.size(), literal);
  }

  [[nodiscard]] bool follows_one_of(std::size_t offset,
                                    std::initializer_list<std::string_view> literals) const {
    return std::ranges::any_of(literals, [&](auto literal) { return follows(offset, literal); });
  }
  // Past the first of `literals` that stands at `offset`; `offset` if none does.
  [[nodiscard]] std::size_t skip_one_of(std::size_t offset,
                                        std::initializer_list<std::string_view> literals) const;

  template <typename Predicate>
  [[nodiscard]] std::size_t skip(std::size_t from, Predicate accepts,
                                 std::size_t at_most = std::string_view::npos) const {
    while (at_most-- > 0 && from < text.size() && accepts(text[from])) ++from;
    return from;
  }
  template <typename Predicate>
  [[nodiscard]] std::size_t skip_back(std::size_t from, Predicate accepts) const {
    for (std::size_t left = lookaround; left > 0 && from > 0 && accepts(at(from - 1)); --left) {
      --from;
    }
    return from;
  }

  // Past `letter` and the backslashes before it, as in \t or \\t; `offset` if that is not there.
  [[nodiscard]] std::size_t skip_escape(std::size_t offset, char letter) const;
  // Also skips tabs that are written as \t.
  [[nodiscard]] std::size_t skip_blanks(std::size_t from) const;
  // Past what is left, at `offset`, of an escape that began just before it: the n of \n, the 3D
  // of %3D, the 32m of a colour code. Such letters are no part of the word that follows.
  [[nodiscard]] std::size_t skip_escape_tail(std::size_t offset) const;
  [[nodiscard]] bool starts_word(std::size_t offset) const;
  // At a line break, real or written as \n, or at the end of the text.
  [[nodiscard]] bool ends_line(std::size_t offset) const;

  void add(TextRange span, std::string_view kind, Evidence evidence = Evidence::context) {
    findings.push_back({span, kind, evidence});
  }
};

}  // namespace annals::redact
