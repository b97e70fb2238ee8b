// Reads words: quotes, escapes, expansions and here-documents.
#include <utility>

#include "base/text.hpp"
#include "shell/parser.hpp"

namespace annals::shell {
namespace {

constexpr int max_depth = 100;
// Bounds the look ahead that tells "((a + b))" from "((a); b)".
constexpr std::size_t max_arithmetic_bytes = 2000;

bool is_among(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

char ansi_escape(char letter) {
  constexpr std::string_view letters = "abefnrtv";
  constexpr std::string_view meanings = "\a\b\x1B\f\n\r\t\v";
  const std::size_t at = letters.find(letter);
  return at == std::string_view::npos ? letter : meanings[at];
}

}  // namespace

Parser::Level::Level(Parser& parser) : parser_(&parser) {
  if (++parser.depth_ <= max_depth) return;
  parser.script_.is_well_formed = false;
  parser.at_ = parser.source_.size();
}

bool Parser::take(std::string_view text) {
  if (!sees(text)) return false;
  advance(text.size());
  return true;
}

void Parser::expect(std::string_view text) {
  if (!take(text)) script_.is_well_formed = false;
}

bool Parser::ends_word(std::size_t at) const {
  return at >= source_.size() || is_space(source_[at]) || is_among(source_[at], ";&|()<>");
}

bool Parser::sees_arithmetic() const {
  if (!sees("((")) return false;
  const std::string_view rest = source_.substr(at_ + 2, max_arithmetic_bytes);
  int open = 0;
  for (std::size_t at = 0; at < rest.size(); ++at) {
    if (rest[at] == '(') ++open;
    if (rest[at] == ')' && --open < 0) return rest.substr(at).starts_with("))");
  }
  return false;
}

Word Parser::read_word() {
  Word word{.begin = at_};
  while (!at_end()) {
    const std::size_t piece = at_;
    // An array's value, as in a=(1 2), or an extended pattern, as in !(a|b).
    const bool opens_group =
        peek() == '(' && at_ > word.begin && is_among(source_[at_ - 1], "=?*+@!") && peek(1) != ')';
    if (take("<(") || take(">(")) {
      read_substitution();
      word.expands = true;
    } else if (opens_group || (sees("()") && word.text.ends_with('='))) {
      skip_enclosed('(', ')');
    } else if (ends_word(at_)) {
      break;
    } else {
      read_piece(word);
      continue;
    }
    word.text += source_.substr(piece, at_ - piece);
  }
  word.end = at_;
  return word;
}

void Parser::read_piece(Word& word) {
  if (peek() == '\\') {
    read_escape(word);
  } else if (take("'")) {
    read_single_quoted(word);
  } else if (take("$'")) {
    read_ansi_quoted(word);
  } else if (take("\"") || take("$\"")) {
    read_double_quoted(word);
  } else if (!read_expansion(word)) {
    word.text += peek();
    advance();
  }
}

void Parser::read_escape(Word& word) {
  if (take("\\\n") || take("\\\r\n")) return;
  advance();
  word.text += at_end() ? '\\' : peek();
  word.is_quoted = true;
  advance();
}

void Parser::read_single_quoted(Word& word) {
  const std::size_t close = std::min(source_.find('\'', at_), source_.size());
  word.text += source_.substr(at_, close - at_);
  word.is_quoted = true;
  at_ = close;
  expect("'");
}

void Parser::read_ansi_quoted(Word& word) {
  word.is_quoted = true;
  for (; !at_end() && peek() != '\''; advance()) {
    // A character that is given by its number stays as it was written.
    const bool is_numbered = is_digit(peek(1)) || is_among(peek(1), "xuUc");
    if (peek() == '\\' && !is_numbered && at_ + 1 < source_.size()) {
      advance();
      word.text += ansi_escape(peek());
    } else {
      word.text += peek();
    }
  }
  expect("'");
}

void Parser::read_double_quoted(Word& word) {
  word.is_quoted = true;
  while (!at_end() && peek() != '"') {
    if (take("\\\n") || read_expansion(word)) continue;
    if (peek() == '\\' && is_among(peek(1), "$`\"\\")) advance();
    word.text += peek();
    advance();
  }
  expect("\"");
}

// Returns false, having read nothing, if no expansion starts here.
bool Parser::read_expansion(Word& word) {
  const std::size_t begin = at_;
  if (peek() == '`') {
    read_backquoted();
  } else if (peek() == '$' && is_among(peek(1), "({")) {
    advance();
    if (peek() == '{') {
      skip_enclosed('{', '}');
    } else if (sees_arithmetic()) {
      skip_enclosed('(', ')');
    } else {
      advance();
      read_substitution();
    }
  } else if (peek() == '$' && (is_alnum(peek(1)) || is_among(peek(1), "_@*#?$!-"))) {
    advance(2);  // The rest of a name is read as plain text.
  } else {
    return false;
  }
  word.text += source_.substr(begin, at_ - begin);
  word.expands = true;
  return true;
}

// From a bracket to its match. What is between them matters only for the commands in it.
void Parser::skip_enclosed(char open, char close) {
  const Level level(*this);
  advance();
  Word ignored;
  // Braces do not nest by themselves: "${a:-{}" is whole.
  for (int unclosed = 1; !at_end();) {
    if (peek() == open && open != '{') ++unclosed;
    if (peek() == close && --unclosed == 0) break;
    read_piece(ignored);
  }
  expect({&close, 1});
}

void Parser::mark_captured_from(std::size_t first) {
  for (std::size_t at = first; at < script_.commands.size(); ++at)
    script_.commands[at].is_captured = true;
}

void Parser::read_backquoted() {
  advance();
  std::size_t close = at_;
  while (close < source_.size() && source_[close] != '`') close += source_[close] == '\\' ? 2 : 1;

  const Level level(*this);
  const std::size_t first = script_.commands.size();
  const std::optional<std::string> folder = folder_;
  const std::string_view whole = std::exchange(source_, source_.substr(0, std::max(close, at_)));
  read_to_end();
  source_ = whole;
  folder_ = folder;
  mark_captured_from(first);
  expect("`");
}

// After the opening parenthesis.
void Parser::read_substitution() {
  const std::size_t first = script_.commands.size();
  const std::optional<std::string> folder = folder_;
  // A line end in here does not start the here-documents of the line around it.
  std::vector<PendingDocument> outer = std::exchange(documents_, {});
  read_list();
  documents_ = std::move(outer);
  folder_ = folder;
  mark_captured_from(first);
  expect(")");
}

void Parser::read_documents() {
  for (const PendingDocument& pending : std::exchange(documents_, {})) {
    Word document = read_document(pending);
    if (!pending.command) continue;
    std::vector<Redirection>& redirections = script_.commands[*pending.command].redirections;
    const auto owner = std::ranges::lower_bound(
        redirections, pending.begin, {}, [](const Redirection& one) { return one.target.begin; });
    if (owner != redirections.end()) owner->document = std::move(document);
  }
}

Word Parser::read_document(const PendingDocument& pending) {
  Word document{.begin = at_, .end = source_.size(), .is_quoted = pending.is_literal};
  std::size_t after = source_.size();
  for (std::size_t begin = at_; begin < source_.size();) {
    const std::size_t end = std::min(source_.find('\n', begin), source_.size());
    std::string_view line = source_.substr(begin, end - begin);
    while (pending.strips_tabs && line.starts_with('\t')) line.remove_prefix(1);
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line == pending.delimiter) {
      document.end = begin;
      after = std::min(end + 1, source_.size());
      break;
    }
    document.text.append(line).append("\n");
    begin = end + 1;
  }
  if (document.end == source_.size()) script_.is_well_formed = false;

  if (!pending.is_literal) {
    const std::string_view whole = std::exchange(source_, source_.substr(0, document.end));
    Word expansions;
    while (!at_end()) {
      if (!read_expansion(expansions)) advance(peek() == '\\' ? 2 : 1);
    }
    document.expands = expansions.expands;
    source_ = whole;
  }
  at_ = after;
  return document;
}

}  // namespace annals::shell
