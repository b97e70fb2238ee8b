// Patterns of nodes and edges.
#include <utility>

#include "base/text.hpp"
#include "graph/parser/expression_parser.hpp"

namespace annals::graph {

// "(a)" starts a pattern only if an edge follows it.
bool ExpressionParser::sees_chain(std::size_t ahead) const {
  if (!lexer_->sees("(", ahead)) return false;
  std::size_t at = ahead + (lexer_->sees_name(ahead + 1) ? 2 : 1);
  while ((lexer_->sees(":", at) || lexer_->sees("|", at)) && lexer_->sees_name(at + 1)) at += 2;
  for (int open = 0;
       (open > 0 || lexer_->sees("{", at)) && lexer_->peek(at).sort != Token::Sort::end; ++at)
    open += static_cast<int>(lexer_->sees("{", at)) - static_cast<int>(lexer_->sees("}", at));
  const std::size_t dash = at + (lexer_->sees("<", at + 1) ? 2 : 1);
  return lexer_->sees(")", at) && lexer_->sees("-", dash) &&
         (lexer_->sees("[", dash + 1) || lexer_->sees("-", dash + 1));
}

void ExpressionParser::read_range(Element& element) {
  const auto bound = [this]() -> std::optional<std::int64_t> {
    if (lexer_->peek().sort != Token::Sort::number) return std::nullopt;
    if (!parse_integer(lexer_->peek().text)) throw lexer_->expected("a whole number");
    return parse_integer(lexer_->next().text);
  };
  element.is_path = true;
  element.longest = bound();
  element.shortest = element.longest.value_or(1);
  if (lexer_->take("..")) element.longest = bound();
}

void ExpressionParser::read_inside(Element& element) {
  if (lexer_->sees_name()) element.name = lexer_->take_name();
  while (lexer_->take(":")) {
    element.labels.push_back({lexer_->take_name()});
    while (lexer_->take("|")) {
      lexer_->take(":");
      element.labels.back().push_back(lexer_->take_name());
    }
  }
  if (element.kind == Kind::edge && lexer_->take("*")) read_range(element);
  if (lexer_->sees("where")) throw lexer_->unsupported("WHERE inside a pattern is");
  if (lexer_->peek().sort == Token::Sort::parameter)
    throw lexer_->unsupported("a parameter in place of a pattern's properties is");
  element.has_braces = lexer_->take("{");
  if (!element.has_braces) return;
  for (bool has_more = !lexer_->sees("}"); has_more; has_more = lexer_->take(",")) {
    std::string name = lexer_->take_name();
    lexer_->expect(":");
    element.properties.emplace_back(std::move(name), expression());
  }
  lexer_->expect("}");
}

Element ExpressionParser::edge() {
  Element element{.kind = Kind::edge, .offset = lexer_->peek().offset};
  const bool points_left = lexer_->take("<");
  lexer_->expect("-");
  if (lexer_->take("[")) {
    read_inside(element);
    lexer_->expect("]");
  }
  lexer_->expect("-");
  if (lexer_->take(">") != points_left)
    element.direction = points_left ? Element::Direction::left : Element::Direction::right;
  return element;
}

void ExpressionParser::read_elements(Chain& chain) {
  for (;; chain.elements.push_back(edge())) {
    if (chain.elements.size() > max_pattern_elements)
      throw lexer_->error("a pattern may have at most 100 edges");
    Element node{.offset = lexer_->peek().offset};
    lexer_->expect("(");
    read_inside(node);
    lexer_->expect(")");
    chain.elements.push_back(std::move(node));
    if (lexer_->sees("{")) throw lexer_->unsupported("quantified patterns are");
    if (!lexer_->sees("-") && (!lexer_->sees("<") || !lexer_->sees("-", 1))) return;
  }
}

Chain ExpressionParser::chain() {
  Chain result;
  if (lexer_->sees_name() && lexer_->sees("=", 1)) {
    result.name = lexer_->take_name();
    lexer_->next();
  }
  if (lexer_->take("shortestpath")) {
    result.search = Chain::Search::shortest;
  } else if (lexer_->take("allshortestpaths")) {
    result.search = Chain::Search::all_shortest;
  } else {
    read_elements(result);
    return result;
  }
  lexer_->expect("(");
  read_elements(result);
  if (result.elements.size() != 3 || result.elements[1].shortest > 1)
    throw lexer_->error(
        "a shortest path takes one edge between two nodes, with a least length of 0 or 1");
  if (!std::exchange(result.elements[1].is_path, true)) result.elements[1].longest = 1;
  lexer_->expect(")");
  return result;
}

std::vector<Chain> ExpressionParser::chains() {
  std::vector<Chain> all;
  do {
    all.push_back(chain());
  } while (lexer_->take(","));
  return all;
}

Match ExpressionParser::match() {
  Match result{chains()};
  if (lexer_->take("where")) result.conditions.push_back(expression());
  return result;
}

}  // namespace annals::graph
