#include "graph/parser/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace annals::graph {
namespace {

bool is_word_byte(char c) { return is_alnum(c) || c == '_' || !is_ascii(c); }

std::size_t end_of_number(std::string_view text, std::size_t at) {
  const auto has_digit = [&](std::size_t place) {
    return place < text.size() && is_digit(text[place]);
  };
  for (; at < text.size(); ++at) {
    const bool is_signed_exponent =
        (text[at] == '-' || text[at] == '+') && to_lower(text[at - 1]) == 'e' && has_digit(at + 1);
    if (!is_alnum(text[at]) && !is_signed_exponent && (text[at] != '.' || !has_digit(at + 1)))
      break;
  }
  return at;
}

}  // namespace

Error error_at(std::string_view text, std::size_t offset, std::string_view reason,
               std::string hint) {
  const std::string_view before = text.substr(0, offset);
  const std::size_t start = before.rfind('\n') + 1;
  const std::string near = one_line(valid_utf8(text.substr(before.size(), 200)), 40);
  if (hint.empty()) hint = near.empty() ? "that is the end of the query" : "it goes on: " + near;
  return {ErrorCode::bad_input,
          fmt::format("line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                      count_characters(before.substr(start)) + 1, reason),
          std::move(hint)};
}

Lexer::Lexer(std::string_view query) : query_(query) {
  if (query.size() > max_query_bytes)
    throw Error(ErrorCode::bad_input, "a query may have at most 64 KiB",
                "pass long values as parameters");
  if (!json::is_valid_utf8(query) || contains(query, {"\0", 1}))
    throw Error(ErrorCode::bad_input, "the query is not text in UTF-8");
  for (std::size_t at = query.size() - without_bom(query).size(); at < query.size();) {
    const std::string_view rest = query.substr(at);
    if (rest.starts_with("//")) {
      at = query.find_first_of("\r\n", at);
    } else if (rest.starts_with("/*")) {
      if (rest.find("*/", 2) == std::string_view::npos)
        throw error_at(query, at, "this comment does not end");
      at += rest.find("*/", 2) + 2;
    } else if (is_space(rest.front()) || rest.starts_with("\u00A0")) {
      at += first_character(rest).bytes;
    } else {
      at = read_word(at);
    }
  }
  tokens_.push_back({.offset = query.size()});
}

std::size_t Lexer::read_quoted(std::size_t at, std::string& text) const {
  const char quote = query_[at];
  for (std::size_t next = at + 1; next < query_.size(); ++next) {
    const std::string_view rest = query_.substr(next);
    if (rest.front() == quote && (quote != '`' || !rest.starts_with("``"))) return next + 1;
    if (rest.front() != '\\' || quote == '`') {
      text += rest.front();
      next += rest.front() == quote ? 1 : 0;
    } else if (rest.starts_with("\\'")) {
      text += query_[++next];
    } else {
      // JSON has the same escapes. A surrogate pair is read as one.
      const bool is_pair =
          rest.size() > 7 && to_lower(rest[2]) == 'd' && rest.substr(6).starts_with("\\u");
      const std::size_t length =
          rest.starts_with("\\u") ? 6 + 6 * static_cast<std::size_t>(is_pair) : 2;
      json::Parser parser;
      const std::string_view meaning =
          parser.parse(fmt::format("\"{}\"", rest.substr(0, length))).root.text();
      if (meaning.empty() || meaning.front() == '\0')
        throw error_at(query_, next, "this escape is not valid");
      text += meaning;
      next += length - 1;
    }
  }
  throw error_at(query_, at, "this quotation does not end");
}

std::size_t Lexer::read_word(std::size_t at) {
  const std::string_view rest = query_.substr(at);
  const char first = rest.front();
  Token word{.sort = Token::Sort::mark, .offset = at, .end = at + 1};
  if (first == '\'' || first == '"' || first == '`') {
    word.sort = first == '`' ? Token::Sort::quoted_name : Token::Sort::text;
    word.end = read_quoted(at, word.text);
    return tokens_.emplace_back(std::move(word)).end;
  }
  if (is_digit(first) || (first == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    word.sort = Token::Sort::number;
    word.end = end_of_number(query_, at + 1);
  } else if (is_word_byte(first) || first == '$') {
    word.sort = first == '$' ? Token::Sort::parameter : Token::Sort::name;
    while (word.end < query_.size() && is_word_byte(query_[word.end]) &&
           !query_.substr(word.end).starts_with("\u00A0"))
      ++word.end;
  } else if (std::ranges::any_of(std::array{"<>", "!=", "<=", ">=", "..", "=~", "+="},
                                 [&](const char* mark) { return rest.starts_with(mark); })) {
    ++word.end;
  }
  word.text = rest.substr(0, word.end - at);
  return tokens_.emplace_back(std::move(word)).end;
}

const Token& Lexer::next() {
  const Token& word = peek();
  at_ = std::min(at_ + 1, tokens_.size() - 1);
  return word;
}

bool Lexer::sees(std::string_view word, std::size_t ahead) const {
  const Token& own = peek(ahead);
  return (own.sort == Token::Sort::name || own.sort == Token::Sort::mark) &&
         own.text.size() == word.size() && to_lower(own.text) == word;
}

bool Lexer::take(std::string_view word) {
  if (!sees(word)) return false;
  next();
  return true;
}

void Lexer::expect(std::string_view word) {
  if (!take(word)) throw expected(fmt::format("\"{}\"", word));
}

std::string Lexer::take_name() {
  if (!sees_name() || peek().text.empty()) throw expected("a name");
  return next().text;
}

std::string Lexer::text_since(std::size_t offset) const {
  return std::string(query_.substr(offset, tokens_[at_ - 1].end - offset));
}

Error Lexer::expected(std::string_view what) const {
  return error(fmt::format("expected {}", what));
}

}  // namespace annals::graph
