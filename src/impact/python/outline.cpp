// The bodies of a module's functions.
#include <span>

#include "base/text.hpp"
#include "impact/python/syntax.hpp"

namespace annals::impact {
namespace {

// A statement, or the heading of a compound one.
struct LogicalLine {
  std::size_t first = 0;
  std::size_t last = 0;  // Past it.
  std::size_t indent = 0;
};

std::vector<LogicalLine> logical_lines(const Tokens& tokens) {
  std::vector<LogicalLine> lines;
  bool is_between = true;
  for (std::size_t at = 0; at < tokens.all.size(); ++at) {
    if (tokens[at].kind == TokenKind::line_end && tokens[at].text != ";") {
      is_between = true;
      continue;
    }
    if (is_between) {
      const std::string_view gap = without_bom(gap_before(tokens, at));
      lines.push_back({at, at, std::min(gap.find_first_not_of(" \t"), gap.size())});
    }
    is_between = false;
    lines.back().last = at + 1;
  }
  return lines;
}

// A gap holds the quotes and prefixes of strings, and the formats of f-strings.
Hash hash_of_python_gap(std::string_view gap) {
  if (gap.starts_with(':')) return hash_text(gap);
  Hash hash = 0;
  bool is_comment = false;
  for (const char c : gap) {
    is_comment = c != '\n' && (is_comment || c == '#');
    if (!is_comment && !is_space(c)) hash = hash * 131 + static_cast<unsigned char>(c);
  }
  return hash;
}

class PythonOutliner {
 public:
  explicit PythonOutliner(const Tokens& tokens) : tokens_(&tokens), lines_(logical_lines(tokens)) {}

  Outline outline() {
    const Tokens& tokens = *tokens_;
    std::vector<Hash> indents(tokens.all.size() + 1);
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      const std::size_t first = lines_[line].first;
      indents[first] = lines_[line].indent + 1;
      const std::size_t keyword = tokens[first].is("async") ? first + 1 : first;
      if (tokens[keyword].is("def")) add_function(line, keyword);
    }
    return outline_of(tokens, bodies_, [&](std::size_t at) -> Hash {
      const Hash gap = hash_of_python_gap(gap_before(tokens, at));
      if (tokens[at].kind == TokenKind::end ||
          (tokens[at].kind == TokenKind::line_end && tokens[at].text != ";"))
        return 0;
      return hash_text(tokens[at].text, hash_number(indents[at], gap));
    });
  }

 private:
  // Most other decorators are a framework's, which may show the docstring without a call.
  [[nodiscard]] bool ignores_docstring(const LogicalLine& decorator) const {
    std::size_t name = decorator.first + 1;
    while ((*tokens_)[name + 1].is(".")) name += 2;
    return is_among((*tokens_)[name].text,
                    {"property", "setter", "deleter", "staticmethod", "classmethod", "overload",
                     "override", "abstractmethod", "cached_property", "cache", "lru_cache", "wraps",
                     "contextmanager", "fixture"});
  }

  void add_function(std::size_t line, std::size_t keyword) {
    const Tokens& tokens = *tokens_;
    std::size_t colon = keyword;
    while (colon < lines_[line].last && !tokens[colon].is(":")) colon = tokens.after(colon);
    std::size_t last_line = line;
    while (last_line + 1 < lines_.size() && lines_[last_line + 1].indent > lines_[line].indent)
      ++last_line;
    if (colon + 1 >= lines_[last_line].last) return;

    std::size_t first_line = line;
    bool shows_docstring = false;
    while (first_line > 0 && tokens[lines_[first_line - 1].first].is("@"))
      shows_docstring = !ignores_docstring(lines_[--first_line]) || shows_docstring;
    const Token& start = tokens[last_line > line ? lines_[line + 1].first : colon + 1];
    // Whether it is a generator shows without a call.
    const auto body = std::span(tokens.all).first(lines_[last_line].last).subspan(colon);
    const Hash yields =
        std::ranges::any_of(body, [](const Token& token) { return token.is("yield"); }) ? 1 : 0;
    bodies_.push_back({.name = std::string(tokens[keyword + 1].text),
                       .first = colon + 1,
                       .last = lines_[last_line].last,
                       .heading = lines_[first_line].first,
                       .hoisted = shows_docstring && start.kind == TokenKind::string
                                      ? hash_text(start.text, yields)
                                      : yields});
  }

  const Tokens* tokens_;
  std::vector<LogicalLine> lines_;
  std::vector<Body> bodies_;
};

}  // namespace

std::optional<Outline> outline_python(std::string_view source) {
  const Tokens tokens = lex_python(source);
  if (tokens.fault != std::string_view::npos) return std::nullopt;
  return PythonOutliner(tokens).outline();
}

}  // namespace annals::impact
