#include "graph/expression_parser.hpp"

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
    throw words_->error("the expression is nested too deeply: past 200 operators");
  return result;
}

// For an operand that is written once, and used again.
Expression ExpressionParser::copy_of(const Expression& operand) {
  copies_ += size_of(operand);
  if (copies_ > max_copied_parts) throw words_->unsupported("using so large an operand twice is");
  return operand;
}

Expression ExpressionParser::expression() {
  if (++depth_ > max_nesting)
    throw words_->error("the expression is nested too deeply: past 63 brackets");
  Expression result = joined({"or"}, &ExpressionParser::exclusive);
  --depth_;
  return result;
}

Expression ExpressionParser::joined(Operators operators,
                                    Expression (ExpressionParser::*operand)()) {
  Expression left = (this->*operand)();
  while (std::ranges::any_of(operators, [&](const char* name) { return words_->sees(name); })) {
    const Word& word = words_->next();
    left =
        operation(to_lower(word.text), pair_of(std::move(left), (this->*operand)()), word.offset);
  }
  return left;
}

Expression ExpressionParser::negation() {
  std::vector<std::size_t> offsets;
  while (words_->sees("not")) offsets.push_back(words_->next().offset);
  Expression result = comparison();
  for (const std::size_t offset : offsets) result = operation("not", {std::move(result)}, offset);
  return result;
}

// a < b < c is a < b AND b < c.
Expression ExpressionParser::comparison() {
  const auto sees_one = [this] {
    return std::ranges::any_of(Operators{"=", "<>", "!=", "<", "<=", ">", ">="},
                               [this](const char* mark) { return words_->sees(mark); });
  };
  Expression left = predicate();
  std::optional<Expression> result;
  while (sees_one()) {
    const Word& word = words_->next();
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
    const std::size_t offset = words_->peek().offset;
    if (words_->sees("=~")) throw words_->unsupported("regular expressions are");
    if (words_->take("is")) {
      const char* name = words_->take("not") ? "is not null" : "is null";
      words_->expect("null");
      left = operation(name, {std::move(left)}, offset);
    } else if (words_->sees("in") || words_->sees("contains") || words_->sees("starts") ||
               words_->sees("ends")) {
      std::string name = to_lower(words_->next().text);
      if (name == "starts" || name == "ends") {
        words_->expect("with");
        name += " with";
      }
      left = operation(name, pair_of(std::move(left), sum()), offset);
    } else {
      return left;
    }
  }
}

Expression ExpressionParser::signed_operand() {
  const std::size_t offset = words_->peek().offset;
  bool is_negative = false;
  while (words_->sees("-") || words_->sees("+"))
    is_negative = is_negative != (words_->next().text == "-");
  if (!is_negative) return postfixed();
  if (words_->peek().sort == Word::Sort::number) return number("-");
  return operation("-", pair_of({.offset = offset, .value = std::int64_t{0}}, postfixed()), offset);
}

Expression ExpressionParser::subscript(Expression list, std::size_t offset) {
  std::vector<Expression> parts = pair_of(
      std::move(list), words_->sees("..") ? Expression{.value = std::int64_t{0}} : expression());
  if (!words_->take("..")) return operation("[]", std::move(parts), offset);
  parts.push_back(words_->sees("]") ? Expression{.value = std::int64_t{INT32_MAX}} : expression());
  return operation("[..]", std::move(parts), offset);
}

// x IN list WHERE condition | result
Expression ExpressionParser::each(std::string name, std::size_t offset) {
  const Expression item{Form::variable, words_->take_name(), {}, offset};
  words_->expect("in");
  std::vector<Expression> parts = pair_of(expression(), item);
  parts.push_back(words_->take("where") ? expression() : Expression{.value = true});
  parts.push_back(name == "list" && words_->take("|") ? expression() : item);
  words_->expect(name == "list" ? "]" : ")");
  return operation(std::move(name), std::move(parts), offset, Form::each);
}

Expression ExpressionParser::postfixed() {
  for (Expression left = atom();;) {
    const std::size_t offset = words_->peek().offset;
    if (words_->take(".")) {
      left = operation(words_->take_name(), {std::move(left)}, offset + 1, Form::property);
    } else if (words_->take(":")) {
      left = operation(words_->take_name(), {std::move(left)}, offset + 1, Form::has_label);
    } else if (words_->take("[")) {
      left = subscript(std::move(left), offset);
      words_->expect("]");
    } else {
      return left;
    }
  }
}

Expression ExpressionParser::number(const char* sign) {
  Expression result{.offset = words_->peek().offset};
  const std::string text = sign + words_->peek().text;
  const std::optional<std::int64_t> whole = parse_integer(text);
  const std::optional<double> real =
      text.find_first_of(".eE") != std::string::npos ? parse_real(text) : std::nullopt;
  if (!whole && !real) throw words_->error("this is not a number that fits in 64 bits");
  result.value = whole ? Value(*whole) : Value(real.value_or(0));
  words_->next();
  return result;
}

// "(a)" starts a pattern only if an edge follows it.
bool ExpressionParser::sees_chain() const {
  std::size_t at = words_->sees_name(1) ? 2 : 1;
  while ((words_->sees(":", at) || words_->sees("|", at)) && words_->sees_name(at + 1)) at += 2;
  if (words_->sees("{", at)) return words_->sees(":", at + 2) || words_->sees("}", at + 1);
  const std::size_t dash = at + (words_->sees("<", at + 1) ? 2 : 1);
  return words_->sees(")", at) && words_->sees("-", dash) &&
         (words_->sees("[", dash + 1) || words_->sees("-", dash + 1));
}

Expression ExpressionParser::subquery(std::string name, Match match, std::size_t offset) {
  return {.form = Form::subquery,
          .name = std::move(name),
          .offset = offset,
          .match = std::make_shared<Match>(std::move(match))};
}

Expression ExpressionParser::atom() {
  const Word& word = words_->peek();
  if (word.sort == Word::Sort::number) return number("");
  if (word.sort == Word::Sort::text) return {.offset = word.offset, .value = words_->next().text};
  if (word.sort == Word::Sort::parameter)
    return {Form::parameter, words_->next().text.substr(1), {}, word.offset};
  if (words_->sees("[")) return list();
  if (words_->sees("{")) throw words_->unsupported("maps outside patterns are");
  if (words_->sees("case")) return choice();
  if (words_->sees("(") && sees_chain()) return subquery("exists", {{chain()}}, word.offset);
  if (!words_->take("(")) return named();
  Expression inner = expression();
  words_->expect(")");
  return inner;
}

Expression ExpressionParser::named() {
  const std::size_t offset = words_->peek().offset;
  if (words_->take("null")) return {.offset = offset};
  if (words_->sees("true") || words_->sees("false"))
    return {.offset = offset, .value = to_lower(words_->next().text) == "true"};
  if (!words_->sees_name()) throw words_->expected("an expression");
  const std::string name = to_lower(words_->peek().text);
  if (words_->sees("(", 1) && name == "reduce") throw words_->unsupported("reduce() is");
  if (words_->sees("(", 1) && name.ends_with("shortestpath"))
    throw words_->unsupported("shortestPath() is");
  std::string written = words_->take_name();
  if ((name == "exists" || name == "count") && words_->take("{")) {
    words_->take("match");
    Expression result = subquery(name, match(), offset);
    if (words_->sees_name())
      throw words_->unsupported("more than MATCH and WHERE in a subquery is");
    words_->expect("}");
    return result;
  }
  if (words_->sees("{")) throw words_->unsupported("map projections and this kind of subquery are");
  if (!words_->take("(")) return {Form::variable, std::move(written), {}, offset};
  if (std::ranges::count(std::array{"all", "any", "none", "single"}, name) > 0)
    return each(name, offset);
  // Operators share the functions' names.
  if (!is_alpha(name.front()) ||
      std::ranges::count(std::array{"in", "and", "or", "xor", "contains"}, name) > 0)
    throw words_->error(name + " is no function");
  const bool is_distinct = words_->take("distinct");
  std::vector<Expression> arguments;
  if (name != "count" || !words_->take("*")) {
    for (bool has_more = !words_->sees(")") || name == "count"; has_more;
         has_more = words_->take(","))
      arguments.push_back(expression());
  }
  words_->expect(")");
  if (name == "exists" && arguments.size() == 1 && arguments.front().match)
    return std::move(arguments.front());
  Expression call = operation(name, std::move(arguments), offset);
  call.is_distinct = is_distinct;
  return call;
}

Expression ExpressionParser::list() {
  const std::size_t offset = words_->next().offset;
  if (words_->sees_name() && words_->sees("in", 1)) return each("list", offset);
  if (words_->sees("(") && sees_chain()) throw words_->unsupported("pattern comprehensions are");
  std::vector<Expression> items;
  for (bool has_more = !words_->sees("]"); has_more; has_more = words_->take(","))
    items.push_back(expression());
  words_->expect("]");
  return operation("", std::move(items), offset, Form::list);
}

Expression ExpressionParser::choice() {
  const std::size_t offset = words_->next().offset;
  const std::optional<Expression> subject =
      words_->sees("when") ? std::nullopt : std::optional(expression());
  std::vector<Expression> parts;
  do {
    words_->expect("when");
    parts.push_back(subject ? operation("=", pair_of(copy_of(*subject), expression()), offset)
                            : expression());
    words_->expect("then");
    parts.push_back(expression());
  } while (words_->sees("when"));
  parts.push_back(words_->take("else") ? expression() : Expression());
  words_->expect("end");
  return operation("", std::move(parts), offset, Form::choice);
}

void ExpressionParser::read_range(Element& element) {
  const auto bound = [this]() -> std::optional<std::int64_t> {
    if (words_->peek().sort != Word::Sort::number) return std::nullopt;
    if (!parse_integer(words_->peek().text)) throw words_->expected("a whole number");
    return parse_integer(words_->next().text);
  };
  element.is_path = true;
  element.longest = bound();
  element.shortest = element.longest.value_or(1);
  if (words_->take("..")) element.longest = bound();
}

void ExpressionParser::read_inside(Element& element) {
  if (words_->sees_name()) element.name = words_->take_name();
  while (words_->take(":")) {
    element.labels.push_back({words_->take_name()});
    while (words_->take("|")) {
      words_->take(":");
      element.labels.back().push_back(words_->take_name());
    }
  }
  if (element.kind == Kind::edge && words_->take("*")) read_range(element);
  if (words_->sees("where")) throw words_->unsupported("WHERE inside a pattern is");
  if (!words_->take("{")) return;
  for (bool has_more = !words_->sees("}"); has_more; has_more = words_->take(",")) {
    std::string name = words_->take_name();
    words_->expect(":");
    element.properties.emplace_back(std::move(name), expression());
  }
  words_->expect("}");
}

Element ExpressionParser::edge() {
  Element element{.kind = Kind::edge, .offset = words_->peek().offset};
  const bool points_left = words_->take("<");
  words_->expect("-");
  if (words_->take("[")) {
    read_inside(element);
    words_->expect("]");
  }
  words_->expect("-");
  if (words_->take(">") != points_left)
    element.direction = points_left ? Element::Direction::left : Element::Direction::right;
  return element;
}

Chain ExpressionParser::chain() {
  if (words_->sees_name() && words_->sees("=", 1)) throw words_->unsupported("named paths are");
  if (words_->sees("shortestpath") || words_->sees("allshortestpaths"))
    throw words_->unsupported("shortestPath() is");
  for (Chain elements;; elements.push_back(edge())) {
    Element node{.offset = words_->peek().offset};
    words_->expect("(");
    read_inside(node);
    words_->expect(")");
    elements.push_back(std::move(node));
    if (words_->sees("{")) throw words_->unsupported("quantified patterns are");
    if (!words_->sees("-") && (!words_->sees("<") || !words_->sees("-", 1))) return elements;
  }
}

std::vector<Chain> ExpressionParser::chains() {
  std::vector<Chain> all;
  do {
    all.push_back(chain());
  } while (words_->take(","));
  return all;
}

Match ExpressionParser::match() {
  Match result{chains()};
  if (words_->take("where")) result.conditions.push_back(expression());
  return result;
}

}  // namespace annals::graph
