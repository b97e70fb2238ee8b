#include <algorithm>

#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/python/syntax.hpp"

namespace annals::impact {
namespace {

constexpr int max_format_depth = 50;

class PythonLexer {
 public:
  explicit PythonLexer(std::string_view source) : text_(source) { tokens_.source = source; }

  Tokens lex() {
    at_ = text_.size() - without_bom(text_).size();
    if (!lex_code(0) || contains(text_, {"\0", 1})) tokens_.fault = std::min(at_, text_.size());
    tokens_.pair_brackets();
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] bool sees(std::string_view start) const {
    return at_ <= text_.size() && text_.substr(at_).starts_with(start);
  }
  void add(TokenKind kind, std::size_t begin, std::size_t end) {
    tokens_.all.push_back({text_.substr(begin, end - begin), 0, kind});
  }

  // To the end of the text or, at a depth, to the end of an f-string's expression.
  bool lex_code(int depth) {
    for (int open = 0; at_ < text_.size() && depth < max_format_depth;) {
      const char c = text_[at_];
      if (depth > 0 && open == 0 && (c == '}' || c == ':')) return true;
      if (c == '#') {
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
      } else if (c == '\\') {
        at_ += sees("\\\r\n") ? 3 : 2;
      } else if (is_alnum(c) || c == '_' || !is_ascii(c) || c == '"' || c == '\'') {
        if (!lex_word_or_string(depth)) return false;
      } else {
        open += static_cast<int>(c == '(' || c == '[' || c == '{') -
                static_cast<int>(c == ')' || c == ']' || c == '}');
        lex_mark(open + depth == 0);
      }
    }
    return depth == 0;
  }

  void lex_mark(bool is_outside_brackets) {
    const char c = text_[at_];
    if (c == ';' || ((c == '\n' || c == '\r') && is_outside_brackets)) {
      add(TokenKind::line_end, at_, at_ + 1);
    } else if (!is_space(c)) {
      add(TokenKind::mark, at_, at_ + 1);
    }
    ++at_;
  }

  bool lex_word_or_string(int depth) {
    const std::size_t begin = at_;
    while (at_ < text_.size() &&
           (is_alnum(text_[at_]) || text_[at_] == '_' || !is_ascii(text_[at_])))
      ++at_;
    if ((sees("\"") || sees("'")) && at_ - begin <= 2) {
      const std::string prefix = to_lower(text_.substr(begin, at_ - begin));
      if (prefix.find_first_not_of("rbuft") == std::string::npos) return lex_string(prefix, depth);
    }
    add(is_digit(text_[begin]) ? TokenKind::number : TokenKind::name, begin, at_);
    return true;
  }

  // From its opening brace, past its format and its closing one.
  bool lex_field(int depth) {
    ++at_;
    if (!lex_code(depth + 1)) return false;
    while (at_ < text_.size() && !sees("}")) {
      if (!sees("{")) {
        ++at_;
      } else if (!lex_field(depth + 1)) {
        return false;
      }
    }
    return at_++ < text_.size();
  }

  [[nodiscard]] std::size_t escape_bytes(bool is_raw, bool has_fields) const {
    if (has_fields && !is_raw && sees("\\N{")) return 3;
    if (has_fields && sees("\\{")) return 1;
    return sees("\\\r\n") ? 3 : 2;
  }

  bool lex_string(std::string_view prefix, int depth) {
    const bool has_fields = contains(prefix, "f") || contains(prefix, "t");
    const std::string_view quote = text_.substr(at_, sees(R"(""")") || sees("'''") ? 3 : 1);
    bool is_first = true;
    at_ += quote.size();
    for (std::size_t begin = at_;
         at_ < text_.size() && (quote.size() == 3 || text_[at_] != '\n');) {
      const char c = text_[at_];
      if (c == quote.front() && sees(quote)) {
        add(is_first ? TokenKind::string : TokenKind::template_end, begin, at_);
        at_ += quote.size();
        return true;
      }
      if (c == '\\') {
        at_ += escape_bytes(contains(prefix, "r"), has_fields);
      } else if (c != '{' || !has_fields) {
        ++at_;
      } else if (sees("{{")) {
        at_ += 2;
      } else {
        add(is_first ? TokenKind::template_start : TokenKind::template_middle, begin, at_);
        is_first = false;
        if (!lex_field(depth)) return false;
        begin = at_;
      }
    }
    return false;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  Tokens tokens_;
};

}  // namespace

Tokens lex_python(std::string_view source) { return PythonLexer(source).lex(); }

}  // namespace annals::impact
