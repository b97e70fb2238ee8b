// A query's words, as the parser takes them. Private to src/graph.
#pragma once

#include "graph/parser/syntax.hpp"

namespace annals::graph {

struct Token {
  enum class Sort : std::uint8_t { end, name, quoted_name, mark, number, text, parameter };
  Sort sort = Sort::end;
  std::string text;
  std::size_t offset = 0;
  std::size_t end = 0;
};

class Lexer {
 public:
  explicit Lexer(std::string_view query);

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  const Token& next();
  // A mark, or a keyword in lower case.
  [[nodiscard]] bool sees(std::string_view word, std::size_t ahead = 0) const;
  bool take(std::string_view word);
  void expect(std::string_view word);
  [[nodiscard]] bool sees_name(std::size_t ahead = 0) const {
    return peek(ahead).sort == Token::Sort::name || peek(ahead).sort == Token::Sort::quoted_name;
  }
  std::string take_name();
  // From that offset up to the last word taken.
  [[nodiscard]] std::string text_since(std::size_t offset) const;

  [[nodiscard]] Error error(std::string_view reason) const {
    return error_at(query_, peek().offset, reason);
  }
  [[nodiscard]] Error expected(std::string_view what) const;
  [[nodiscard]] Error unsupported(std::string_view what) const {
    return error(std::string(what) + " not supported");
  }

 private:
  std::size_t read_word(std::size_t at);
  std::size_t read_quoted(std::size_t at, std::string& text) const;

  std::string_view query_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
};

}  // namespace annals::graph
