#include "graph/exec/evaluator.hpp"

#include <fmt/core.h>

#include "graph/exec/matcher.hpp"
#include "graph/functions/calendar.hpp"
#include "graph/functions/function.hpp"

namespace annals::graph {
namespace {

constexpr int max_value_nesting = 200;

Value as_truth(std::optional<bool> truth) { return truth ? Value(*truth) : Value(); }

// Only reduce() can nest a value more deeply than the query is nested.
bool is_too_deep(const Value& value, int allowed) {
  const Row* inner = value.as<Map>() != nullptr ? &value.as<Map>()->values : value.as<Row>();
  return inner != nullptr && (allowed == 0 || std::ranges::any_of(*inner, [&](const Value& item) {
                                return is_too_deep(item, allowed - 1);
                              }));
}

}  // namespace

Value parameter_as(const Argument& given, const Type& type) {
  return type.is(Kind::text) && given.typed && given.value.kind() != Kind::text
             ? Value(*given.typed)
             : given.value;
}

const Value& Evaluator::parameter(const Expression& expression, Value& scratch) const {
  const Argument& given = parameters_->at(expression.name);
  if (!expression.type.is(Kind::text) || given.value.kind() == Kind::text) return given.value;
  return scratch = parameter_as(given, expression.type);
}

const Value& Evaluator::property(const Expression& expression, Value& scratch) {
  const Value& owner = view(expression.arguments.front(), scratch);
  const Kind kind = owner.kind();
  if (kind == Kind::node || kind == Kind::edge) {
    const std::int64_t id = owner.integer();
    if (has_deleted) std::ignore = reader_->living_type(id);
    const int place = expression.places[table_of_id(id)];
    return place >= 0 ? reader_->property(id, static_cast<std::size_t>(place), scratch)
                      : scratch = Value();
  }
  if (kind == Kind::null) return owner;
  if (kind == Kind::map)
    return &owner == &scratch ? scratch = Value((*owner.as<Map>())[expression.name])
                              : (*owner.as<Map>())[expression.name];
  std::optional<std::int64_t> part;
  if (kind == Kind::time) part = part_of(*owner.as<Instant>(), expression.name);
  if (kind == Kind::duration) part = part_of(*owner.as<Duration>(), expression.name);
  if (!part)
    throw cannot_answer(
        fmt::format("a {} has no property \"{}\"", describe_type(owner), expression.name));
  return scratch = *part;
}

const Value& Evaluator::view(const Expression& expression, Value& scratch) {
  switch (expression.form) {
    case Expression::Form::literal:
      return expression.value;
    case Expression::Form::variable:
      return row[expression.variable];
    case Expression::Form::parameter:
      return parameter(expression, scratch);
    case Expression::Form::property:
      return property(expression, scratch);
    case Expression::Form::operation:
      return scratch = operation(expression);
    case Expression::Form::has_label:
      return scratch = has_label(expression);
    case Expression::Form::choice:
      return scratch = choice(expression);
    case Expression::Form::subquery:
      return scratch = subquery(expression);
    case Expression::Form::each:
    case Expression::Form::reduce:
      return scratch = over_list(expression);
    default:
      return scratch = composite(expression);
  }
}

Value Evaluator::value_of(const Expression& expression) {
  Value scratch;
  const Value& value = view(expression, scratch);
  if (&value != &scratch) scratch = Value(value);
  return scratch;
}

std::optional<bool> Evaluator::truth_of(const Expression& condition) {
  Value scratch;
  const Value& value = view(condition, scratch);
  if (value.is_null()) return std::nullopt;
  if (value.kind() != Kind::boolean)
    throw cannot_answer("expected a condition, not " + describe_type(value));
  return value.is_true();
}

bool Evaluator::all_hold(const std::vector<Expression>& conditions) {
  return std::ranges::all_of(conditions,
                             [this](const Expression& condition) { return holds(condition); });
}

Value Evaluator::has_label(const Expression& expression) {
  const Value owner = value_of(expression.arguments.front());
  if (owner.is_null()) return {};
  if (owner.kind() != (expression.arguments.front().type.is(Kind::edge) ? Kind::edge : Kind::node))
    throw cannot_answer(
        fmt::format("a test for a label on this {} is not supported", describe_type(owner)));
  return (reader_->type_of(owner.integer()) & expression.type.members) != 0;
}

// AND, OR and coalesce() stop at the operand that decides them.
Value Evaluator::logic(const Expression& expression) {
  const bool is_coalesce = expression.name.front() == 'c';
  if (is_coalesce) {
    for (const Expression& argument : expression.arguments) {
      if (Value value = value_of(argument); !value.is_null()) return value;
    }
    return {};
  }
  const bool decides = expression.name == "or";
  const std::optional<bool> left = truth_of(expression.arguments[0]);
  if (left == decides) return decides;
  const std::optional<bool> right = truth_of(expression.arguments[1]);
  if (right == decides) return decides;
  return left ? as_truth(right) : Value();
}

Value Evaluator::operation(const Expression& expression) {
  if (expression.function == nullptr) return logic(expression);
  std::array<Value, max_arguments> scratch;
  Call call{.count = expression.arguments.size(), .reader = reader_};
  for (std::size_t at = 0; at < call.count; ++at)
    call.arguments[at] = &view(expression.arguments[at], scratch[at]);
  return call_function(*expression.function, call);
}

Value Evaluator::choice(const Expression& expression) {
  const std::vector<Expression>& parts = expression.arguments;
  std::size_t at = 0;
  while (at + 1 < parts.size() && !holds(parts[at])) at += 2;
  return value_of(parts[std::min(at + 1, parts.size() - 1)]);
}

// A list, a map or a projection.
Value Evaluator::composite(const Expression& expression) {
  Row values;
  values.reserve(expression.arguments.size());
  for (const Expression& argument : expression.arguments) values.push_back(value_of(argument));
  if (expression.form == Expression::Form::list) return values;
  const bool is_projection = expression.form == Expression::Form::projection;
  if (is_projection && values.front().is_null()) return {};
  Map map;
  for (std::size_t at = is_projection ? 1 : 0; at < values.size(); ++at) {
    if (!is_projection || expression.keys[at] != "*") {
      map.set(expression.keys[at], std::move(values[at]));
      continue;
    }
    const Map& all = std::get<Map>(values[at]);
    for (const std::string& name : all.names) map.set(name, all[name]);
  }
  return map;
}

Value Evaluator::subquery(const Expression& expression) {
  Matcher matcher(*this, *expression.match->plan);
  if (expression.type.is(Kind::boolean)) return !matcher.run([] { return false; });
  std::int64_t count = 0;
  Row results;
  matcher.run([&] {
    if (expression.type.depth > 0) results.push_back(value_of(expression.arguments.front()));
    if (results.size() > max_list_items)
      throw cannot_answer("a list may have at most 5,000,000 items");
    ++count;
    return true;
  });
  return expression.type.depth > 0 ? Value(std::move(results)) : Value(count);
}

// all(), any(), none() or single(). It is null if a null among the conditions could change it.
Value Evaluator::quantified(const Expression& expression, const Row& items) {
  std::size_t yes = 0;
  std::size_t no = 0;
  for (const Value& item : items) {
    reader_->tick();
    row[expression.arguments[1].variable] = item;
    if (const std::optional<bool> truth = truth_of(expression.arguments[2])) ++(*truth ? yes : no);
  }
  const bool is_sure = yes + no == items.size();
  if (expression.name == "all") return no > 0 || is_sure ? Value(no == 0) : Value();
  if (expression.name == "single") return yes > 1 || is_sure ? Value(yes == 1) : Value();
  return yes > 0 || is_sure ? Value((yes > 0) == (expression.name == "any")) : Value();
}

Value Evaluator::comprehended(const Expression& expression, const Row& items) {
  const VariableId variable = expression.arguments[1].variable;
  const Expression& condition = expression.arguments[2];
  const Expression& result = expression.arguments[3];
  Row results;
  for (const Value& item : items) {
    reader_->tick();
    row[variable] = item;
    if (holds(condition)) results.push_back(value_of(result));
  }
  return results;
}

Value Evaluator::reduced(const Expression& expression, const Row& items) {
  const VariableId variable = expression.arguments[1].variable;
  const Expression& first = expression.arguments[2];
  const VariableId total = expression.arguments[3].variable;
  const Expression& next = expression.arguments[4];
  row[total] = value_of(first);
  for (const Value& item : items) {
    reader_->tick();
    row[variable] = item;
    row[total] = value_of(next);
    if (is_too_deep(row[total], max_value_nesting))
      throw cannot_answer("a value is nested too deeply: past 200 lists or maps");
  }
  return std::move(row[total]);
}

Value Evaluator::over_list(const Expression& expression) {
  Value scratch;
  const Value& list = view(expression.arguments.front(), scratch);
  if (list.is_null()) return {};
  if (list.as<Row>() == nullptr) throw cannot_answer("IN takes a list, not " + describe_type(list));
  if (expression.form == Expression::Form::reduce) return reduced(expression, list.items());
  return expression.name == "list" ? comprehended(expression, list.items())
                                   : quantified(expression, list.items());
}

}  // namespace annals::graph
