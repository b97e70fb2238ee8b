// JavaScript and TypeScript: comments, strings, templates, regular expressions and JSX.
#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

constexpr int max_script_depth = 300;

constexpr auto ascii_name_bytes = [] {
  std::array<bool, 256> table{};
  for (char c = '$'; c <= 'z'; ++c)
    table[static_cast<unsigned char>(c)] = is_alnum(c) || c == '_' || c == '$';
  return table;
}();

constexpr bool is_ascii_name_byte(char c) {
  return ascii_name_bytes[static_cast<unsigned char>(c)];
}
constexpr bool is_name_byte(char c) { return is_ascii_name_byte(c) || !is_ascii(c); }

bool comes_before_operand(std::string_view word) {
  return is_among(word, {"return", "typeof", "case", "in", "of", "new", "void", "delete", "throw",
                         "else", "do", "yield", "await", "default", "instanceof"});
}

class ScriptLexer {
 public:
  ScriptLexer(std::string_view source, bool allows_jsx)
      : text_(source), allows_jsx_(allows_jsx), patience_(8 * source.size() + 65536) {
    tokens_.source = source;
    tokens_.all.reserve(source.size() / 4);
  }

  Tokens lex() {
    at_ = text_.size() - without_bom(text_).size();
    if (sees("#!")) skip_to("\n");
    if (!lex_code(0) || contains(text_.substr(0, 4), {"\0", 1}))
      tokens_.fault = std::min(at_, text_.size());
    tokens_.pair_brackets();
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  [[nodiscard]] bool sees(std::string_view start) const {
    return at_ <= text_.size() && text_.substr(at_).starts_with(start);
  }

  void skip_while(auto is_skipped) {
    std::size_t at = at_;
    while (at < text_.size() && is_skipped(text_[at])) ++at;
    at_ = at;
  }

  bool skip_to(std::string_view end) {
    at_ = std::min(text_.find(end, at_), text_.size());
    return at_ < text_.size();
  }

  void add(TokenKind kind, std::size_t begin, std::size_t end) {
    // Filled in place: copying a token that was just written field by field stalls the processor.
    Token& token = tokens_.all.emplace_back();
    token.text = {text_.data() + begin, end - begin};
    token.kind = kind;
  }

  [[nodiscard]] std::size_t wide_space_bytes() const {
    if (sees("\u00A0")) return 2;
    const std::string_view next = text_.substr(at_, 3);
    const bool is_typographic = next.size() == 3 && next >= "\u2000" && next <= "\u200A";
    return is_typographic || is_among(next, {"\u1680", "\u2028", "\u2029", "\u202F", "\u205F",
                                             "\u3000", "\uFEFF"})
               ? 3
               : 0;
  }

  [[nodiscard]] bool sees_line_end() const {
    return peek() == '\n' || peek() == '\r' ||
           (!is_ascii(peek()) && (sees("\u2028") || sees("\u2029")));
  }

  // And comments. False for one that never ends.
  bool skip_space() {
    skip_while(is_space);
    return (peek() != '/' && is_ascii(peek())) || skip_comments();
  }

  bool skip_comments() {
    for (;; skip_while(is_space)) {
      if (peek() == '/' && peek(1) == '/') {
        while (at_ < text_.size() && !sees_line_end()) ++at_;
      } else if (peek() == '/' && peek(1) == '*') {
        at_ += 2;
        if (!skip_to("*/")) return false;
        at_ += 2;
      } else if (!is_ascii(peek()) && wide_space_bytes() > 0) {
        at_ += wide_space_bytes();
      } else {
        return true;
      }
    }
  }

  // To the end of the text or, at a depth, past the brace that closes a substitution.
  [[gnu::flatten]] bool lex_code(int depth) {
    if (depth > max_script_depth) return false;
    std::vector<bool> parentheses;  // Whether a statement follows each.
    bool wants_operand = true;
    for (int braces = 0; skip_space();) {
      if (at_ >= text_.size()) return depth == 0;
      const char c = peek();
      if (c == '}' && braces == 0 && depth > 0) {
        ++at_;
        return true;
      }
      if (is_name_byte(c) || c == '#') {
        wants_operand = lex_word();
      } else if (c == '"' || c == '\'' || c == '`') {
        if (!lex_quoted(depth)) return false;
        wants_operand = false;
      } else if (wants_operand && ((c == '/' && lex_regex()) || (c == '<' && try_element(depth)))) {
        wants_operand = false;
      } else {
        braces += static_cast<int>(c == '{') - static_cast<int>(c == '}');
        wants_operand = lex_mark(wants_operand, parentheses);
      }
      if (patience_ == 0) return false;
    }
    return false;
  }

  bool lex_quoted(int depth) { return peek() == '`' ? lex_template(depth) : lex_string(); }

  // These two return whether an operand comes next.
  bool lex_word() {
    const std::size_t begin = at_++;
    skip_while(is_ascii_name_byte);
    while (!is_ascii(peek()) && wide_space_bytes() == 0) {
      ++at_;
      skip_while(is_ascii_name_byte);
    }
    add(is_digit(text_[begin]) ? TokenKind::number : TokenKind::name, begin, at_);
    // What most words are followed by means the same after an operand and before one.
    const char next = peek();
    if (next == '(' || next == ')' || next == '.' || next == ',' || next == ';') return false;
    return comes_before_operand(tokens_.all.back().text) &&
           !tokens_[tokens_.all.size() - 2].is(".");
  }

  bool lex_mark(bool wanted_operand, std::vector<bool>& parentheses) {
    const char c = peek();
    const std::size_t last = tokens_.all.size() - 1;
    if (c == '(')
      parentheses.push_back(
          (tokens_[last].is("if") || tokens_[last].is("while") || tokens_[last].is("for")) &&
          !tokens_[last - 1].is("."));
    if (c == '?' && peek(1) == '.' && !is_digit(peek(2))) ++at_;
    const bool is_doubled = (c == '+' || c == '-' || c == '<') && peek(1) == c;
    std::size_t length = is_doubled || (c == '=' && peek(1) == '>') ? 2 : 1;
    if (c == '.' && sees("...")) length = 3;
    const bool follows_operand = !wanted_operand && at_ > 0 && !is_space(text_[at_ - 1]);
    add(TokenKind::mark, at_, at_ + length);
    at_ += length;
    if (c == ')' && !parentheses.empty()) {
      const bool starts_statement = parentheses.back();
      parentheses.pop_back();
      return starts_statement;
    }
    const bool is_postfix = follows_operand && (c == '!' || (is_doubled && c != '<'));
    return c != ']' && !is_postfix;
  }

  bool lex_string() {
    const char quote = text_[at_++];
    for (const std::size_t begin = at_; at_ < text_.size() && peek() != '\n'; ++at_) {
      if (peek() == quote) {
        add(TokenKind::string, begin, at_++);
        return true;
      }
      if (peek() == '\\') at_ += sees("\\\r\n") ? 2 : 1;
    }
    return false;
  }

  bool lex_template(int depth) {
    bool is_first = true;
    for (std::size_t begin = ++at_; at_ < text_.size();) {
      if (peek() == '`') {
        add(is_first ? TokenKind::string : TokenKind::template_end, begin, at_++);
        return true;
      }
      if (peek() != '$' || peek(1) != '{') {
        at_ += peek() == '\\' ? 2 : 1;
        continue;
      }
      add(is_first ? TokenKind::template_start : TokenKind::template_middle, begin, at_);
      is_first = false;
      at_ += 2;
      if (!lex_code(depth + 1)) return false;
      begin = at_;
    }
    return false;
  }

  // One that does not end on its line is a division after all.
  bool lex_regex() {
    bool in_set = false;
    std::size_t end = at_ + 1;
    for (; end < text_.size() && text_[end] != '\n' && (in_set || text_[end] != '/'); ++end) {
      if (text_[end] == '[' || text_[end] == ']') in_set = text_[end] == '[';
      if (text_[end] == '\\') ++end;
    }
    if (end >= text_.size() || text_[end] != '/') {
      patience_ -= std::min(patience_, end - at_);
      return false;
    }
    add(TokenKind::regex, at_ + 1, end);
    for (at_ = end + 1; is_alpha(peek());) ++at_;
    return true;
  }

  // Type parameters start as an element does, and soon hold what no element can.
  bool try_element(int depth) {
    const std::size_t begin = at_;
    const std::size_t count = tokens_.all.size();
    if (!allows_jsx_ || not_elements_.contains(begin)) return false;
    if (lex_element(depth + 1)) {
      add(TokenKind::element, begin, begin + 1);
      tokens_.has_jsx = true;
      return true;
    }
    patience_ -= std::min(patience_, at_ - begin);
    not_elements_.insert(begin);
    tokens_.all.resize(count);
    at_ = begin;
    return false;
  }

  std::string_view take_tag_name() {
    skip_space();
    const std::size_t begin = at_;
    while (is_name_byte(peek()) || peek() == '-' || peek() == '.' || peek() == ':') ++at_;
    return text_.substr(begin, at_ - begin);
  }

  bool lex_substitution(int depth) {
    add(TokenKind::element, at_, at_ + 1);
    ++at_;
    return lex_code(depth + 1);
  }

  void skip_type_arguments() {
    for (int open = 0; at_ < text_.size() && (open > 0 || peek() == '<'); ++at_)
      open += static_cast<int>(peek() == '<') -
              static_cast<int>(peek() == '>' && text_[at_ - 1] != '=');
  }

  // Up to the end of the opening tag.
  bool lex_attributes(int depth) {
    while (skip_space() && peek() != '>' && !sees("/>")) {
      const char c = peek();
      if (c == '"' || c == '\'') {
        ++at_;
        if (!skip_to({&c, 1})) return false;
        ++at_;
      } else if (c == '{' || c == '<') {
        if (c == '{' ? !lex_substitution(depth) : !lex_element(depth + 1)) return false;
      } else if (c == '=') {
        ++at_;
      } else if (take_tag_name().empty()) {
        return false;
      }
    }
    return at_ < text_.size();
  }

  bool lex_element(int depth) {
    ++at_;
    const std::string_view name = take_tag_name();
    if (depth > max_script_depth || (name.empty() && peek() != '>')) return false;
    skip_type_arguments();
    if (!lex_attributes(depth)) return false;
    const bool is_empty = peek() == '/';
    at_ += is_empty ? 2 : 1;
    while (!is_empty) {
      at_ = std::min(text_.find_first_of("<>{}", at_), text_.size());
      if (sees("</")) {
        at_ += 2;
        const bool is_closed = take_tag_name() == name && skip_space() && peek() == '>';
        at_ += is_closed ? 1 : 0;
        return is_closed;
      }
      if (peek() == '{' ? !lex_substitution(depth) : peek() != '<' || !lex_element(depth + 1))
        return false;
    }
    return true;
  }

  std::string_view text_;
  bool allows_jsx_;
  std::size_t patience_;  // Bytes that may still be read twice.
  std::size_t at_ = 0;
  std::set<std::size_t> not_elements_;
  Tokens tokens_;
};

}  // namespace

Tokens lex_script(std::string_view source, bool allows_jsx) {
  return ScriptLexer(source, allows_jsx).lex();
}

}  // namespace annals::impact
