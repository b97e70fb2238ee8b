// The bodies of a script's functions and statements, which V8's coverage can show unused.
#include "base/text.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

constexpr std::size_t max_return_type_tokens = 40;

// Without its comments and spaces. A line break stays, as it can end a statement.
Hash hash_of_gap(std::string_view gap) {
  Hash hash = gap.find('\n') != std::string_view::npos ? 1 : 0;
  while (!gap.empty()) {
    std::size_t length = 1;
    if (gap.starts_with("//")) {
      length = gap.find('\n');
    } else if (gap.starts_with("/*")) {
      length = std::min(gap.find("*/", 2), gap.size()) + 2;
    } else if (!is_space(gap.front())) {
      hash = hash * 131 + static_cast<unsigned char>(gap.front());
    }
    gap.remove_prefix(std::min(length, gap.size()));
  }
  return hash;
}

class ScriptOutliner {
 public:
  explicit ScriptOutliner(const Tokens& tokens) : tokens_(&tokens) {}

  Outline outline() {
    const Tokens& tokens = *tokens_;
    for (std::size_t at = 0; at < tokens.all.size(); ++at) {
      while (!open_.empty() && bodies_[open_.back().body].last <= at) open_.pop_back();
      if (tokens[at].is("{")) add_if_body(at);
      if (tokens[at].is("var") || tokens[at].is("function")) hoist_to_function(at + 1);
      if (tokens[at].is("mock") || tokens[at].is("unmock") || tokens[at].is("hoisted"))
        hoist_mock(at);
    }
    return outline_of(tokens, bodies_, [&](std::size_t at) {
      // The text and attributes of JSX lie in the gaps.
      const std::string_view gap = gap_before(tokens, at);
      return hash_text(tokens[at].text, tokens.has_jsx ? hash_text(gap) : hash_of_gap(gap));
    });
  }

 private:
  struct Open {
    std::size_t body = 0;
    bool is_function = false;
  };

  // The closing parenthesis of the parameters before a return type. Zero if there is none.
  [[nodiscard]] std::size_t parameters_before(std::size_t brace) const {
    const Tokens& tokens = *tokens_;
    if (tokens[brace - 1].is(")")) return brace - 1;
    if (tokens[brace - 1].kind == TokenKind::mark &&
        !is_among(tokens[brace - 1].text, {">", "]", "}"}))
      return 0;
    std::size_t at = brace - 1;
    for (std::size_t left = max_return_type_tokens; left > 0 && at < brace; --left, --at) {
      if (tokens[at].is(":") && tokens[at - 1].is(")")) return at - 1;
      if (tokens[at].partner > at ||
          is_among(tokens[at].text, {";", "=", "class", "enum", "interface", "namespace", "module",
                                     "import", "export", "return"}))
        return 0;
      if (tokens[at].partner != 0) at = tokens[at].partner;
    }
    return 0;
  }

  // `const name = (…) =>`, `name: function (…)` and `name(…)` all name their function.
  [[nodiscard]] std::string name_before(std::size_t start) const {
    const Tokens& tokens = *tokens_;
    std::size_t at = start - 1;
    while (is_among(tokens[at].text, {"function", "async", "*", "=", ":"})) --at;
    if (tokens[at].kind == TokenKind::name && !tokens[at].is("return"))
      return std::string(tokens[at].text);
    return open_.empty() ? "" : bodies_[open_.back().body].name;
  }

  void add_if_body(std::size_t brace) {
    const Tokens& tokens = *tokens_;
    const Token& before = tokens[brace - 1];
    std::size_t start = 0;  // Of a function's parameters.
    if (before.is("=>")) {
      start = tokens[brace - 2].is(")") ? tokens[brace - 2].partner : brace - 2;
    } else if (const std::size_t close = parameters_before(brace); close != 0) {
      start = tokens[close].partner;
      if (is_among(tokens[start - 1].text,
                   {"if", "for", "while", "switch", "catch", "with", "await"}))
        start = 0;
    } else if (before.kind != TokenKind::name ||
               !is_among(before.text, {"else", "try", "catch", "finally", "do"})) {
      return;
    }
    const std::string inherited = open_.empty() ? "" : bodies_[open_.back().body].name;
    bodies_.push_back(
        {start != 0 ? name_before(start) : inherited, brace, tokens.after(brace), brace});
    open_.push_back({bodies_.size() - 1, start != 0});
  }

  // A `var` in a block that never runs still declares its name in the whole function.
  void hoist_to_function(std::size_t name) {
    for (auto open = open_.rbegin(); open != open_.rend() && !open->is_function; ++open) {
      Hash& hoisted = bodies_[open->body].hoisted;
      hoisted = hash_text((*tokens_)[name].text, hoisted);
    }
  }

  // Vitest moves these calls to the top of the file.
  void hoist_mock(std::size_t name) {
    if (open_.empty() || !(*tokens_)[name - 2].is("vi")) return;
    Hash& hoisted = bodies_[open_.front().body].hoisted;
    for (std::size_t at = name; at < tokens_->after(name + 1); ++at)
      hoisted = hash_text((*tokens_)[at].text, hoisted);
  }

  const Tokens* tokens_;
  std::vector<Body> bodies_;
  std::vector<Open> open_;
};

}  // namespace

std::optional<Outline> outline_script(std::string_view source, bool allows_jsx) {
  const Tokens tokens = lex_script(source, allows_jsx);
  if (tokens.fault != std::string_view::npos) return std::nullopt;
  return ScriptOutliner(tokens).outline();
}

}  // namespace annals::impact
