#include "impact/core/braced_lexer.hpp"

#include "base/text.hpp"

namespace annals::impact {
namespace {

class BracedLexer {
 public:
  BracedLexer(std::string_view source, Dialect dialect)
      : rest_(without_bom(source)), dialect_(dialect) {
    tokens_.source = source;
  }

  Tokens lex() {
    while (!rest_.empty()) {
      const char c = rest_.front();
      if (is_space(c)) {
        skip(1);
      } else if (rest_.starts_with("//")) {
        skip(rest_.find('\n'));
      } else if (rest_.starts_with("/*")) {
        skip_comment();
      } else if (c == '"') {
        take_string();
      } else if (c == '`' && dialect_.has_backquotes) {
        take_raw_string(1, "`");
      } else if (c == '\'') {
        skip_character();
      } else if (is_word_byte(c)) {
        take_word();
      } else {
        take(TokenKind::mark, 1);
      }
    }
    tokens_.pair_brackets();
    return std::move(tokens_);
  }

 private:
  static bool is_word_byte(char c) { return is_alnum(c) || c == '_' || !is_ascii(c); }

  void skip(std::size_t bytes) { rest_.remove_prefix(std::min(bytes, rest_.size())); }
  void take(TokenKind kind, std::size_t bytes) {
    tokens_.all.push_back({rest_.substr(0, bytes), 0, kind});
    skip(bytes);
  }

  void skip_comment() {
    skip(2);
    for (int depth = 1; depth > 0 && !rest_.empty();) {
      const bool opens = dialect_.nests_comments && rest_.starts_with("/*");
      const bool closes = rest_.starts_with("*/");
      depth += static_cast<int>(opens) - static_cast<int>(closes);
      skip(opens || closes ? 2 : 1);
    }
  }

  void take_string() {
    skip(1);
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
    take(TokenKind::string, end);
    skip(1);
  }

  void take_raw_string(std::size_t opening_bytes, const std::string& closing) {
    skip(opening_bytes);
    take(TokenKind::string, rest_.find(closing));
    skip(closing.size());
  }

  // A lifetime has no closing quote.
  void skip_character() {
    skip(1);
    if (rest_.starts_with('\\')) {
      skip(std::min(rest_.find('\'', 2), rest_.size()) + 1);
    } else if (!rest_.empty() && rest_.substr(first_character(rest_).bytes).starts_with('\'')) {
      skip(first_character(rest_).bytes + 1);
    }
  }

  void take_word() {
    const auto length =
        static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_word_byte) - rest_.begin());
    if (dialect_.has_hash_quotes && is_among(rest_.substr(0, length), {"r", "br", "cr"})) {
      const std::size_t quote = rest_.find_first_not_of('#', length);
      if (quote != std::string_view::npos && rest_[quote] == '"') {
        take_raw_string(quote + 1, '"' + std::string(quote - length, '#'));
        return;
      }
    }
    take(TokenKind::name, length);
  }

  std::string_view rest_;
  Dialect dialect_;
  Tokens tokens_;
};

}  // namespace

Tokens lex_braced(std::string_view source, Dialect dialect) {
  return BracedLexer(source, dialect).lex();
}

}  // namespace annals::impact
