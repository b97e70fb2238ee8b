#include "graph/parser/expression_parser.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace annals::graph {
namespace {

using Form = Expression::Form;

constexpr int max_height = 200;
constexpr std::size_t max_copied_parts = 20'000;

std::vector<Expression> pair_of(Expression left, Expression right) {
  std::vector<Expression> pair;
  pair.push_back(std::move(left));
  pair.push_back(std::move(right));
  return pair;
}

std::size_t size_of(const Expression& expression) {
  std::size_t size = 1;
  for (const Expression& argument : expression.arguments) size += size_of(argument);
  if (!expression.match) return size;
  for (const Expression& condition : expression.match->conditions) size += size_of(condition);
  for (const Chain& chain : expression.match->patterns) {
    for (const Element& element : chain) {
      ++size;
      for (const auto& [name, value] : element.properties) size += size_of(value);
    }
  }
  return size;
}

}  // namespace

Expression ExpressionParser::operation(std::string name, std::vector<Expression> arguments,
                                       std::size_t offset, Form form) {
  Expression result{form, std::move(name), std::move(arguments), offset};
  for (const Expression& argument : result.arguments)
    result.height = std::max(result.height, argument.height + 1);
  if (result.height > max_height)
    throw lexer_->error("the expression is nested too deeply: past 200 operators");
  return result;
}

// For an operand that is written once, and used again.
Expression ExpressionParser::copy_of(const Expression& operand) {
  copies_ += size_of(operand);
  if (copies_ > max_copied_parts) throw lexer_->unsupported("using so large an operand twice is");
  return operand;
}

Expression ExpressionParser::expression() {
  if (++depth_ > max_nesting)
    throw lexer_->error("the expression is nested too deeply: past 63 brackets");
  Expression result = joined({"or"}, &ExpressionParser::exclusive);
  --depth_;
  return result;
}

Expression ExpressionParser::joined(Operators operators,
                                    Expression (ExpressionParser::*operand)()) {
  Expression left = (this->*operand)();
  while (std::ranges::any_of(operators, [&](const char* name) { return lexer_->sees(name); })) {
    const Token& word = lexer_->next();
    left =
        operation(to_lower(word.text), pair_of(std::move(left), (this->*operand)()), word.offset);
  }
  return left;
}

Expression ExpressionParser::negation() {
  std::vector<std::size_t> offsets;
  while (lexer_->sees("not")) offsets.push_back(lexer_->next().offset);
  Expression result = comparison();
  for (const std::size_t offset : offsets) result = operation("not", {std::move(result)}, offset);
  return result;
}

// a < b < c is a < b AND b < c.
Expression ExpressionParser::comparison() {
  const auto sees_one = [this] {
    return std::ranges::any_of(Operators{"=", "<>", "!=", "<", "<=", ">", ">="},
                               [this](const char* mark) { return lexer_->sees(mark); });
  };
  Expression left = predicate();
  std::optional<Expression> result;
  while (sees_one()) {
    const Token& word = lexer_->next();
    Expression right = predicate();
    Expression next_left = sees_one() ? copy_of(right) : Expression();
    Expression one = operation(word.text == "!=" ? "<>" : word.text,
                               pair_of(std::exchange(left, std::move(next_left)), std::move(right)),
                               word.offset);
    result = result ? operation("and", pair_of(std::move(*result), std::move(one)), word.offset)
                    : std::move(one);
  }
  return result ? std::move(*result) : std::move(left);
}

Expression ExpressionParser::predicate() {
  for (Expression left = sum();;) {
    const std::size_t offset = lexer_->peek().offset;
    if (lexer_->sees("=~")) throw lexer_->unsupported("regular expressions are");
    if (lexer_->take("is")) {
      const char* name = lexer_->take("not") ? "is not null" : "is null";
      lexer_->expect("null");
      left = operation(name, {std::move(left)}, offset);
    } else if (lexer_->sees("in") || lexer_->sees("contains") || lexer_->sees("starts") ||
               lexer_->sees("ends")) {
      std::string name = to_lower(lexer_->next().text);
      if (name == "starts" || name == "ends") {
        lexer_->expect("with");
        name += " with";
      }
      left = operation(name, pair_of(std::move(left), sum()), offset);
    } else {
      return left;
    }
  }
}

Expression ExpressionParser::signed_operand() {
  const std::size_t offset = lexer_->peek().offset;
  bool is_negative = false;
  while (lexer_->sees("-") || lexer_->sees("+"))
    is_negative = is_negative != (lexer_->next().text == "-");
  if (!is_negative) return postfixed();
  if (lexer_->peek().sort == Token::Sort::number) return number("-");
  return operation("-", pair_of({.offset = offset, .value = std::int64_t{0}}, postfixed()), offset);
}

Expression ExpressionParser::subscript(Expression list, std::size_t offset) {
  std::vector<Expression> parts = pair_of(
      std::move(list), lexer_->sees("..") ? Expression{.value = std::int64_t{0}} : expression());
  if (!lexer_->take("..")) return operation("[]", std::move(parts), offset);
  parts.push_back(lexer_->sees("]") ? Expression{.value = std::int64_t{INT32_MAX}} : expression());
  return operation("[..]", std::move(parts), offset);
}

// x IN list WHERE condition | result
Expression ExpressionParser::each(std::string name, std::size_t offset) {
  const Expression item{Form::variable, lexer_->take_name(), {}, offset};
  lexer_->expect("in");
  std::vector<Expression> parts = pair_of(expression(), item);
  parts.push_back(lexer_->take("where") ? expression() : Expression{.value = true});
  parts.push_back(name == "list" && lexer_->take("|") ? expression() : item);
  lexer_->expect(name == "list" ? "]" : ")");
  return operation(std::move(name), std::move(parts), offset, Form::each);
}

Expression ExpressionParser::postfixed() {
  for (Expression left = atom();;) {
    const std::size_t offset = lexer_->peek().offset;
    if (lexer_->take(".")) {
      left = operation(lexer_->take_name(), {std::move(left)}, offset + 1, Form::property);
    } else if (lexer_->take(":")) {
      left = operation(lexer_->take_name(), {std::move(left)}, offset + 1, Form::has_label);
    } else if (lexer_->take("[")) {
      left = subscript(std::move(left), offset);
      lexer_->expect("]");
    } else {
      return left;
    }
  }
}

Expression ExpressionParser::number(const char* sign) {
  Expression result{.offset = lexer_->peek().offset};
  const std::string text = sign + lexer_->peek().text;
  const std::optional<std::int64_t> whole = parse_integer(text);
  const std::optional<double> real =
      text.find_first_of(".eE") != std::string::npos ? parse_real(text) : std::nullopt;
  if (!whole && !real) throw lexer_->error("this is not a number that fits in 64 bits");
  result.value = whole ? Value(*whole) : Value(real.value_or(0));
  lexer_->next();
  return result;
}

// "(a)" starts a pattern only if an edge follows it.
bool ExpressionParser::sees_chain() const {
  std::size_t at = lexer_->sees_name(1) ? 2 : 1;
  while ((lexer_->sees(":", at) || lexer_->sees("|", at)) && lexer_->sees_name(at + 1)) at += 2;
  if (lexer_->sees("{", at)) return lexer_->sees(":", at + 2) || lexer_->sees("}", at + 1);
  const std::size_t dash = at + (lexer_->sees("<", at + 1) ? 2 : 1);
  return lexer_->sees(")", at) && lexer_->sees("-", dash) &&
         (lexer_->sees("[", dash + 1) || lexer_->sees("-", dash + 1));
}

Expression ExpressionParser::subquery(std::string name, Match match, std::size_t offset) {
  return {.form = Form::subquery,
          .name = std::move(name),
          .offset = offset,
          .match = std::make_shared<Match>(std::move(match))};
}

Expression ExpressionParser::atom() {
  const Token& word = lexer_->peek();
  if (word.sort == Token::Sort::number) return number("");
  if (word.sort == Token::Sort::text) return {.offset = word.offset, .value = lexer_->next().text};
  if (word.sort == Token::Sort::parameter)
    return {Form::parameter, lexer_->next().text.substr(1), {}, word.offset};
  if (lexer_->sees("[")) return list();
  if (lexer_->sees("{")) throw lexer_->unsupported("maps outside patterns are");
  if (lexer_->sees("case")) return choice();
  if (lexer_->sees("(") && sees_chain()) return subquery("exists", {{chain()}}, word.offset);
  if (!lexer_->take("(")) return named();
  Expression inner = expression();
  lexer_->expect(")");
  return inner;
}

Expression ExpressionParser::named() {
  const std::size_t offset = lexer_->peek().offset;
  if (lexer_->take("null")) return {.offset = offset};
  if (lexer_->sees("true") || lexer_->sees("false"))
    return {.offset = offset, .value = to_lower(lexer_->next().text) == "true"};
  if (!lexer_->sees_name()) throw lexer_->expected("an expression");
  const std::string name = to_lower(lexer_->peek().text);
  if (lexer_->sees("(", 1) && name == "reduce") throw lexer_->unsupported("reduce() is");
  if (lexer_->sees("(", 1) && name.ends_with("shortestpath"))
    throw lexer_->unsupported("shortestPath() is");
  std::string written = lexer_->take_name();
  if ((name == "exists" || name == "count") && lexer_->take("{")) {
    lexer_->take("match");
    Expression result = subquery(name, match(), offset);
    if (lexer_->sees_name())
      throw lexer_->unsupported("more than MATCH and WHERE in a subquery is");
    lexer_->expect("}");
    return result;
  }
  if (lexer_->sees("{")) throw lexer_->unsupported("map projections and this kind of subquery are");
  if (!lexer_->take("(")) return {Form::variable, std::move(written), {}, offset};
  if (std::ranges::count(std::array{"all", "any", "none", "single"}, name) > 0)
    return each(name, offset);
  // Operators share the functions' names.
  if (!is_alpha(name.front()) ||
      std::ranges::count(std::array{"in", "and", "or", "xor", "contains"}, name) > 0)
    throw lexer_->error(name + " is no function");
  const bool is_distinct = lexer_->take("distinct");
  std::vector<Expression> arguments;
  if (name != "count" || !lexer_->take("*")) {
    for (bool has_more = !lexer_->sees(")") || name == "count"; has_more;
         has_more = lexer_->take(","))
      arguments.push_back(expression());
  }
  lexer_->expect(")");
  if (name == "exists" && arguments.size() == 1 && arguments.front().match)
    return std::move(arguments.front());
  Expression call = operation(name, std::move(arguments), offset);
  call.is_distinct = is_distinct;
  return call;
}

Expression ExpressionParser::list() {
  const std::size_t offset = lexer_->next().offset;
  if (lexer_->sees_name() && lexer_->sees("in", 1)) return each("list", offset);
  if (lexer_->sees("(") && sees_chain()) throw lexer_->unsupported("pattern comprehensions are");
  std::vector<Expression> items;
  for (bool has_more = !lexer_->sees("]"); has_more; has_more = lexer_->take(","))
    items.push_back(expression());
  lexer_->expect("]");
  return operation("", std::move(items), offset, Form::list);
}

Expression ExpressionParser::choice() {
  const std::size_t offset = lexer_->next().offset;
  const std::optional<Expression> subject =
      lexer_->sees("when") ? std::nullopt : std::optional(expression());
  std::vector<Expression> parts;
  do {
    lexer_->expect("when");
    parts.push_back(subject ? operation("=", pair_of(copy_of(*subject), expression()), offset)
                            : expression());
    lexer_->expect("then");
    parts.push_back(expression());
  } while (lexer_->sees("when"));
  parts.push_back(lexer_->take("else") ? expression() : Expression());
  lexer_->expect("end");
  return operation("", std::move(parts), offset, Form::choice);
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
  if (!lexer_->take("{")) return;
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

Chain ExpressionParser::chain() {
  if (lexer_->sees_name() && lexer_->sees("=", 1)) throw lexer_->unsupported("named paths are");
  if (lexer_->sees("shortestpath") || lexer_->sees("allshortestpaths"))
    throw lexer_->unsupported("shortestPath() is");
  for (Chain elements;; elements.push_back(edge())) {
    Element node{.offset = lexer_->peek().offset};
    lexer_->expect("(");
    read_inside(node);
    lexer_->expect(")");
    elements.push_back(std::move(node));
    if (lexer_->sees("{")) throw lexer_->unsupported("quantified patterns are");
    if (!lexer_->sees("-") && (!lexer_->sees("<") || !lexer_->sees("-", 1))) return elements;
  }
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
