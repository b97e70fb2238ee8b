#include "graph/parser/expression_parser.hpp"

#include <algorithm>
#include <array>
#include <charconv>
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

// Also as 0x1F and 0o17.
std::optional<std::int64_t> integer_literal(std::string text) {
  const std::size_t start = text.starts_with('-') ? 1 : 0;
  const std::string prefix = text.substr(start, 2);
  if (prefix != "0x" && prefix != "0o") return parse_integer(text);
  text.erase(start, 2);
  std::int64_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, prefix == "0x" ? 16 : 8);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

std::size_t size_of(const Expression& expression) {
  std::size_t size = 1;
  for (const Expression& argument : expression.arguments) size += size_of(argument);
  if (!expression.match) return size;
  for (const Expression& condition : expression.match->conditions) size += size_of(condition);
  for (const Chain& chain : expression.match->patterns) {
    for (const Element& element : chain.elements) {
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
    if (lexer_->take("is")) {
      const char* name = lexer_->take("not") ? "is not null" : "is null";
      lexer_->expect("null");
      left = operation(name, {std::move(left)}, offset);
    } else if (lexer_->sees("in") || lexer_->sees("=~") || lexer_->sees("contains") ||
               lexer_->sees("starts") || lexer_->sees("ends")) {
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
  return operation("unary -", {postfixed()}, offset);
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
      left = operation("", {std::move(left)}, offset + 1, Form::has_label);
      do {
        left.keys.push_back(lexer_->take_name());
      } while (lexer_->take(":"));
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
  const std::optional<std::int64_t> whole = integer_literal(text);
  const std::optional<double> real =
      text.find_first_of(".eE") != std::string::npos ? parse_real(text) : std::nullopt;
  if (!whole && !real) throw lexer_->error("this is not a number that fits in 64 bits");
  result.value = whole ? Value(*whole) : Value(real.value_or(0));
  lexer_->next();
  return result;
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
  if (lexer_->sees("{")) return map();
  if (lexer_->sees("case")) return choice();
  if (sees_chain()) {
    Expression pattern = subquery("exists", {{chain()}}, word.offset);
    pattern.is_bare_pattern = true;
    return pattern;
  }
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
  if (lexer_->sees("(", 1) && is_one_of(name, {"shortestpath", "allshortestpaths"}))
    return shortest_path();
  std::string written = lexer_->take_name();
  if (is_one_of(name, {"exists", "count", "collect"}) && lexer_->sees("{"))
    return braced_subquery(name, offset);
  if (lexer_->sees("{")) return map(Expression{Form::variable, std::move(written), {}, offset});
  // As in duration.between().
  if (lexer_->sees(".") && lexer_->sees_name(1) && lexer_->sees("(", 2)) {
    lexer_->next();
    return call(name + "." + to_lower(lexer_->take_name()), offset);
  }
  if (!lexer_->sees("(")) return {Form::variable, std::move(written), {}, offset};
  return call(name, offset);
}

Expression ExpressionParser::call(std::string name, std::size_t offset) {
  lexer_->expect("(");
  if (is_one_of(name, {"all", "any", "none", "single"})) return each(name, offset);
  if (name == "reduce") return reduction(offset);
  // Operators share the functions' names.
  if (name.empty() || !is_alpha(name.front()) || contains(name, " ") ||
      is_one_of(name, {"in", "and", "or", "xor", "contains"}))
    throw lexer_->error(name + " is no function");
  const bool is_distinct = lexer_->take("distinct");
  std::vector<Expression> arguments;
  if (name != "count" || !lexer_->take("*")) {
    for (bool has_more = !lexer_->sees(")") || name == "count"; has_more;
         has_more = lexer_->take(","))
      arguments.push_back(expression());
  }
  lexer_->expect(")");
  if (name == "exists" && arguments.size() == 1 && arguments.front().is_bare_pattern) {
    arguments.front().is_bare_pattern = false;
    return std::move(arguments.front());
  }
  Expression result = operation(std::move(name), std::move(arguments), offset);
  result.is_distinct = is_distinct;
  return result;
}

// reduce(total = first, x IN list | next)
Expression ExpressionParser::reduction(std::size_t offset) {
  Expression total{Form::variable, lexer_->take_name(), {}, offset};
  lexer_->expect("=");
  Expression first = expression();
  lexer_->expect(",");
  Expression item{Form::variable, lexer_->take_name(), {}, offset};
  lexer_->expect("in");
  std::vector<Expression> parts = pair_of(expression(), std::move(item));
  lexer_->expect("|");
  parts.insert(parts.end(), {std::move(first), std::move(total), expression()});
  lexer_->expect(")");
  return operation("", std::move(parts), offset, Form::reduce);
}

// EXISTS, COUNT or COLLECT, of a MATCH with its WHERE and a RETURN.
Expression ExpressionParser::braced_subquery(std::string name, std::size_t offset) {
  lexer_->expect("{");
  lexer_->take("match");
  Expression result = subquery(name == "collect" ? "list" : std::move(name), match(), offset);
  if (lexer_->take("return") && !lexer_->sees("distinct") && !lexer_->take("*"))
    result.arguments.push_back(expression());
  if (lexer_->sees_name() || lexer_->sees(","))
    throw lexer_->unsupported("more than MATCH, WHERE and one returned value in a subquery is");
  if (result.name == "list" && result.arguments.empty())
    throw lexer_->expected("RETURN and a value");
  lexer_->expect("}");
  return result;
}

// As a value, it is the first of the paths that a pattern comprehension would give.
Expression ExpressionParser::shortest_path() {
  const std::size_t offset = lexer_->peek().offset;
  Chain found = chain();
  const bool wants_one = found.search == Chain::Search::shortest;
  found.name = " path " + std::to_string(offset);  // The space keeps it apart from users' names.
  const Expression path{Form::variable, found.name, {}, offset};
  Expression paths = subquery("list", {{std::move(found)}}, offset);
  paths.arguments.push_back(path);
  return wants_one ? operation("head", {std::move(paths)}, offset) : std::move(paths);
}

// {name: value}, or with an owner {.name, .*, name: value, variable}.
Expression ExpressionParser::map(std::optional<Expression> owner) {
  const std::size_t offset = lexer_->next().offset;
  std::vector<Expression> values;
  std::vector<std::string> keys;
  if (owner) {
    values.push_back(*owner);
    keys.emplace_back();
  }
  for (bool has_more = !lexer_->sees("}"); has_more; has_more = lexer_->take(",")) {
    const std::size_t place = lexer_->peek().offset;
    const bool is_property = owner && lexer_->take(".");
    keys.push_back(is_property && lexer_->take("*") ? "*" : lexer_->take_name());
    if (is_property) {
      values.push_back(keys.back() == "*"
                           ? operation("properties", {*owner}, place)
                           : operation(keys.back(), {*owner}, place, Form::property));
    } else if (owner && !lexer_->sees(":")) {
      values.push_back({Form::variable, keys.back(), {}, place});
    } else {
      lexer_->expect(":");
      values.push_back(expression());
    }
  }
  lexer_->expect("}");
  Expression result =
      operation("", std::move(values), offset, owner ? Form::projection : Form::map);
  result.keys = std::move(keys);
  return result;
}

Expression ExpressionParser::list() {
  const std::size_t offset = lexer_->next().offset;
  const bool is_constant = lexer_->sees("null") || lexer_->sees("true") || lexer_->sees("false");
  if (lexer_->sees_name() && lexer_->sees("in", 1) && !is_constant) return each("list", offset);
  if (sees_chain(lexer_->sees_name() && lexer_->sees("=", 1) ? 2 : 0)) {
    Match found{{chain()}};
    if (lexer_->take("where")) found.conditions.push_back(expression());
    lexer_->expect("|");
    Expression result = subquery("list", std::move(found), offset);
    result.arguments.push_back(expression());
    lexer_->expect("]");
    return result;
  }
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

}  // namespace annals::graph
