// Source text as tokens. The lexers accept any bytes, in linear time and bounded depth.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "impact/core/paths.hpp"

namespace annals::impact {

enum class TokenKind : std::uint8_t {
  end,
  name,
  mark,  // Punctuation.
  number,
  string,  // Without its quotes, and not decoded.
  regex,
  // The text of a template around its substitutions, whose tokens lie between.
  template_start,
  template_middle,
  template_end,
  element,   // Stands for the end of a JSX element.
  line_end,  // Of a Python statement.
};

struct Token {
  std::string_view text;
  std::uint32_t partner = 0;  // The place of the other bracket, or end of a template.
  TokenKind kind = TokenKind::end;

  [[nodiscard, gnu::always_inline]] bool is(std::string_view word) const {
    return kind <= TokenKind::mark && is_same_word(text, word);
  }
};

struct Tokens {
  std::string_view source;
  std::vector<Token> all;
  std::size_t fault = std::string_view::npos;  // Where the text stops making sense.
  bool has_jsx = false;

  // Out of range, and so also before the first, is an `end`.
  [[nodiscard]] const Token& operator[](std::size_t at) const {
    static constexpr Token none;
    return at < all.size() ? all[at] : none;
  }
  // Past the token, or past the whole group that it opens.
  [[nodiscard]] std::size_t after(std::size_t at) const {
    return std::max<std::size_t>(at, (*this)[at].partner) + 1;
  }
  // Where each item starts in the group that opens at `open`.
  [[nodiscard]] std::vector<std::size_t> items_in(std::size_t open) const;
  [[nodiscard]] std::size_t offset_of(std::size_t at) const;
  // Sets the partners, and a fault if they do not pair.
  void pair_brackets();
};

// Of a string's escapes.
[[nodiscard]] std::string decoded(std::string_view text);

}  // namespace annals::impact
