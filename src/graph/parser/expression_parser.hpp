// Expressions and patterns, which may hold each other. Private to src/graph.
#pragma once

#include "graph/parser/lexer.hpp"

namespace annals::graph {

class ExpressionParser {
 public:
  explicit ExpressionParser(Lexer& words) : lexer_(&words) {}

  [[nodiscard]] Expression expression();
  // With its WHERE.
  [[nodiscard]] Match match();
  [[nodiscard]] std::vector<Chain> chains();
  [[nodiscard]] Expression postfixed();

 private:
  using Operators = std::initializer_list<const char*>;

  Expression joined(Operators operators, Expression (ExpressionParser::*operand)());
  Expression exclusive() { return joined({"xor"}, &ExpressionParser::conjunction); }
  Expression conjunction() { return joined({"and"}, &ExpressionParser::negation); }
  Expression negation();
  Expression comparison();
  Expression predicate();
  Expression sum() { return joined({"+", "-"}, &ExpressionParser::product); }
  Expression product() { return joined({"*", "/", "%"}, &ExpressionParser::power); }
  Expression power() { return joined({"^"}, &ExpressionParser::signed_operand); }
  Expression signed_operand();
  Expression atom();
  Expression named();
  Expression number(const char* sign);
  Expression list();
  Expression subscript(Expression list, std::size_t offset);
  Expression each(std::string name, std::size_t offset);
  Expression choice();
  Expression map(std::optional<Expression> owner = {});
  Expression reduction(std::size_t offset);
  Expression braced_subquery(std::string name, std::size_t offset);
  Expression call(std::string name, std::size_t offset);
  Expression shortest_path();
  Expression copy_of(const Expression& operand);
  static Expression subquery(std::string name, Match match, std::size_t offset);
  Expression operation(std::string name, std::vector<Expression> arguments, std::size_t offset,
                       Expression::Form form = Expression::Form::operation);
  [[nodiscard]] bool sees_chain(std::size_t ahead = 0) const;

  Chain chain();
  void read_elements(Chain& chain);
  Element edge();
  void read_inside(Element& element);
  void read_range(Element& element);

  Lexer* lexer_;
  int depth_ = 0;
  std::size_t copies_ = 0;
};

}  // namespace annals::graph
