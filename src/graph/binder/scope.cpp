#include "graph/binder/scope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/time.hpp"
#include "graph/binder/functions.hpp"

namespace annals::graph {
namespace {

using Shape = Expression::Form;

bool are_comparable(const Type& a, const Type& b) { return common_type(a, b).has_value(); }

}  // namespace

std::string spelling_of(const Expression& expression) {
  std::string text =
      fmt::format("{}{}{}{}(", static_cast<int>(expression.form), to_json(expression.name),
                  to_json(expression.value), expression.is_distinct);
  if (expression.match) text += std::to_string(expression.offset);
  for (const Expression& argument : expression.arguments) text += spelling_of(argument);
  return text + ")";
}

Type type_of(const Value& value) {
  const Row* items = std::get_if<Row>(&value);
  if (items == nullptr) return {static_cast<Kind>(value.index())};
  Type type;
  for (const Value& item : *items) {
    const std::optional<Type> common = common_type(type, type_of(item));
    if (!common) throw Error(ErrorCode::bad_input, "lists of mixed types are not supported");
    type = *common;
  }
  return type.list();
}

VariableId Scope::add_variable(const Type& type, const std::string& name) {
  variables_->push_back(type);
  if (!name.empty()) names[name] = variables_->size() - 1;
  return variables_->size() - 1;
}

Expression Scope::use_of(VariableId variable) const {
  return {.form = Shape::variable, .type = (*variables_)[variable], .variable = variable};
}

std::vector<VariableId> Scope::visible() const {
  std::vector<VariableId> all;
  all.reserve(names.size());
  for (const auto& [name, variable] : names) all.push_back(variable);
  return all;
}

void Scope::bind_variable(Expression& expression) const {
  if (expression.variable != no_variable) return;
  const auto found = names.find(expression.name);
  if (found == names.end())
    throw error(expression.offset,
                fmt::format("there is no variable \"{}\" here", expression.name));
  expression.variable = found->second;
  expression.type = (*variables_)[found->second];
}

TypeSet Scope::members_named(Kind kind, const std::string& name, std::size_t offset) const {
  try {
    return schema_->types(kind)[schema_->type_named(kind, name)].members;
  } catch (const Error& fault) {
    throw error(offset, fault.what(), fault.hint());
  }
}

void Scope::bind_property(Expression& expression) const {
  const Type& owner = expression.arguments.front().type;
  if (owner.is(Kind::null)) return;
  if (!owner.is_entity())
    throw error(expression.offset, fmt::format("a {} has no properties or labels", name_of(owner)));
  if (expression.form == Shape::has_label) {
    expression.type = {Kind::boolean, 0,
                       members_named(owner.kind, expression.name, expression.offset)};
    return;
  }
  for (const std::size_t table : schema_->tables_of(owner.kind, owner.members)) {
    const std::optional<std::size_t> place = schema_->tables[table].find(expression.name);
    const Kind kind = place ? schema_->tables[table].properties[*place].kind : expression.type.kind;
    if (expression.type.kind != Kind::null && expression.type.kind != kind)
      throw error(expression.offset,
                  fmt::format("\"{}\" has different types here; add a label", expression.name));
    expression.type.kind = kind;
  }
  if (expression.type.kind != Kind::null) return;
  std::vector<std::string_view> known;
  for (const Table& table : schema_->tables)
    std::ranges::transform(
        table.properties, std::back_inserter(known),
        [](const Property& property) { return std::string_view(property.name); });
  if (std::ranges::count(known, expression.name) > 0) return;
  const std::string_view meant = closest(expression.name, known);
  throw error(
      expression.offset, fmt::format("there is no property \"{}\"", expression.name),
      meant.empty() ? "annals graph schema lists them" : fmt::format("did you mean {}?", meant));
}

void Scope::adapt(Expression& expression, const Type& wanted) const {
  if (expression.form == Shape::parameter && wanted.is(Kind::text) && expression.type.depth == 0 &&
      !expression.type.is(Kind::null) && parameters_->find(expression.name)->second.typed)
    expression.type = wanted;
}

Type Scope::unified(const std::vector<Expression*>& parts) const {
  Type type;
  for (const Expression* part : parts) {
    const std::optional<Type> common = common_type(type, part->type);
    if (!common)
      throw error(part->offset, fmt::format("mixing {} and {} is not supported", name_of(type),
                                            name_of(part->type)));
    type = *common;
  }
  return type;
}

void Scope::bind_comparison(Expression& expression) const {
  Expression& left = expression.arguments[0];
  Expression& right = expression.arguments[1];
  const bool is_membership = expression.name == "in";
  if (is_membership && right.type.depth == 0 && !right.type.is(Kind::null))
    throw error(expression.offset, "IN takes a list");
  const Type other = is_membership && right.type.depth > 0 ? right.type.item() : right.type;
  adapt(left, other);
  adapt(right, left.type);
  if (left.type.depth > 0 || other.depth > 0)
    throw error(expression.offset, "comparing lists is not supported");
  if (!are_comparable(left.type, right.type.depth > 0 ? other : right.type))
    throw error(
        expression.offset,
        fmt::format("comparing {} with {} is not supported", name_of(left.type), name_of(other)),
        "toString(), toInteger() and datetime() convert");
  if (left.type.is_entity() && expression.name != "=" && expression.name != "<>" && !is_membership)
    throw error(expression.offset, "nodes and edges have no order");
  expression.type = {Kind::boolean};
}

// A time is a number of milliseconds.
void Scope::bind_time(Expression& expression) const {
  if (expression.name == "datetime" && expression.arguments.size() == 1 &&
      expression.arguments.front().form == Shape::parameter &&
      expression.arguments.front().type.is(Kind::text)) {
    expression = {.form = Shape::parameter,
                  .name = expression.arguments.front().name,
                  .type = {Kind::integer}};
    return;
  }
  const std::string* text = expression.arguments.size() == 1
                                ? std::get_if<std::string>(&expression.arguments.front().value)
                                : nullptr;
  const std::optional<Time> time = text != nullptr ? parse_time(*text) : std::nullopt;
  if (!time)
    throw error(expression.offset,
                expression.name + "() takes one time in quotes, such as '2026-03-14T09:30:00Z'");
  expression = {
      .offset = expression.offset,
      .value = *time - (expression.name == "date" ? (*time % day_ms + day_ms) % day_ms : 0),
      .type = {Kind::integer}};
}

// Those whose result depends on their arguments' types.
bool Scope::bind_special(Expression& expression) const {
  std::vector<Expression>& arguments = expression.arguments;
  const std::string& name = expression.name;
  if (arguments.size() == 1 && (name == "head" || name == "last")) {
    arguments.push_back({.value = std::int64_t{name == "head" ? 0 : -1}, .type = {Kind::integer}});
    expression.name = "[]";
  }
  if (arguments.empty()) return false;
  const Type first = arguments.front().type;
  if (name == "coalesce") {
    std::vector<Expression*> parts;
    std::ranges::transform(arguments, std::back_inserter(parts),
                           [](Expression& part) { return &part; });
    expression.type = unified(parts);
  } else if (name == "[]" && first.depth > 0 &&
             (arguments[1].type.is(Kind::integer) || arguments[1].type.is(Kind::null))) {
    expression.type = first.item();
  } else if (arguments.size() == 1 && name == "labels" && first.is(Kind::node)) {
    expression.type = Type{Kind::text}.list();
  } else if (arguments.size() == 1 && name == "type" && first.is(Kind::edge)) {
    expression.type = {Kind::text};
  } else {
    return false;
  }
  return true;
}

bool Scope::bind_list_operation(Expression& expression) const {
  std::vector<Expression>& arguments = expression.arguments;
  if (std::ranges::none_of(arguments,
                           [](const Expression& argument) { return argument.type.depth > 0; }))
    return false;
  if (expression.name == "+") {
    const int depth = std::max(arguments[0].type.depth, arguments[1].type.depth);
    for (Expression& side : arguments) {
      if (side.type.depth < depth && !side.type.is(Kind::null))
        side = {.form = Shape::list,
                .arguments = {side},
                .offset = side.offset,
                .type = side.type.list()};
    }
    expression.name = "++";
    expression.type = unified({&arguments.front(), &arguments.back()});
    return true;
  }
  if (expression.name == "tail" && arguments.size() == 1) {
    for (const std::int64_t bound : {1, INT32_MAX})
      arguments.push_back({.value = bound, .type = {Kind::integer}});
    expression.name = "[..]";
  }
  std::vector<Type> types;
  std::ranges::transform(arguments, std::back_inserter(types), &Expression::type);
  const Function* function = find_function(expression.name, types);
  if (function == nullptr || function->gives != '=') return false;
  expression.type = types.front();
  return true;
}

void Scope::bind_each(Expression& expression) {
  std::vector<Expression>& parts = expression.arguments;
  bind(parts[0]);
  const Type list = parts[0].type.is(Kind::null) ? Type().list() : parts[0].type;
  if (list.depth == 0) throw error(parts[0].offset, "IN takes a list");
  Scope inner = *this;
  std::erase_if(inner.computed,
                [&](const auto& known) { return contains(known.first, spelling_of(parts[1])); });
  parts[1] = use_of(inner.add_variable(list.item(), parts[1].name));
  inner.bind_condition(parts[2]);
  inner.bind(parts[3]);
  expression.type = expression.name == "list" ? parts[3].type.list() : Type{Kind::boolean};
}

void Scope::bind_operation(Expression& expression) const {
  const std::string name = expression.name;
  if (is_aggregate(name) || expression.is_distinct)
    throw error(expression.offset, name + "() cannot aggregate here");
  if (is_comparison(name) || name == "in") {
    bind_comparison(expression);
    return;
  }
  if (name == "datetime" || name == "date") {
    bind_time(expression);
    return;
  }
  if (bind_special(expression) || bind_list_operation(expression)) return;
  std::vector<Type> types;
  std::vector<std::string> type_names;
  for (Expression& argument : expression.arguments) {
    if (name.ends_with(" with") || name == "contains") adapt(argument, {Kind::text});
    types.push_back(argument.type);
    type_names.push_back(name_of(argument.type));
  }
  const Function* function = find_function(name, types);
  if (function == nullptr)
    throw error(expression.offset,
                fmt::format("{}{} is not supported", is_alpha(name.front()) ? name + "()" : name,
                            types.empty() ? "" : " of " + join(type_names, " and ")));
  expression.type = result_of(*function);
}

void Scope::bind_condition(Expression& expression) {
  bind(expression);
  if (!expression.type.is(Kind::boolean) && !expression.type.is(Kind::null))
    throw error(expression.offset, "expected a condition, not " + name_of(expression.type));
}

void Scope::bind(Expression& expression) {
  if (const auto known = computed.empty() || expression.form <= Shape::variable
                             ? computed.end()
                             : computed.find(spelling_of(expression));
      known != computed.end()) {
    expression = use_of(known->second);
    return;
  }
  if (expression.form == Shape::each) {
    bind_each(expression);
    return;
  }
  std::vector<Expression*> results;
  for (std::size_t at = 0; at < expression.arguments.size(); ++at) {
    const bool is_condition =
        expression.form == Shape::choice && at % 2 == 0 && at + 1 < expression.arguments.size();
    is_condition ? bind_condition(expression.arguments[at]) : bind(expression.arguments[at]);
    if (!is_condition) results.push_back(&expression.arguments[at]);
  }
  switch (expression.form) {
    case Shape::literal:
      expression.type = type_of(expression.value);
      break;
    case Shape::parameter:
      if (!parameters_->contains(expression.name))
        throw error(expression.offset, fmt::format("${} has no value", expression.name),
                    fmt::format("add --param {}=VALUE", expression.name));
      expression.type = type_of(parameters_->find(expression.name)->second.value);
      break;
    case Shape::variable:
      bind_variable(expression);
      break;
    case Shape::property:
    case Shape::has_label:
      bind_property(expression);
      break;
    case Shape::operation:
      bind_operation(expression);
      break;
    case Shape::list:
      expression.type = unified(results).list();
      break;
    case Shape::choice:
      expression.type = unified(results);
      break;
    default: {
      Scope inner = *this;
      inner.computed.clear();
      expression.match = std::make_shared<Match>(*expression.match);
      inner.bind(*expression.match);
      expression.type = {expression.name == "count" ? Kind::integer : Kind::boolean};
    }
  }
}

void Scope::bind(Assignment& assignment) {
  bind(assignment.property);
  bind(assignment.value);
  const Type& wanted = assignment.property.type;
  adapt(assignment.value, wanted);
  const std::optional<Type> common = common_type(wanted, assignment.value.type);
  if (wanted.is(Kind::null))
    throw error(assignment.property.offset,
                fmt::format("this has no property \"{}\"", assignment.property.name));
  if (!common || common->kind != wanted.kind)
    throw error(assignment.value.offset,
                fmt::format("\"{}\" takes {}, not {}", assignment.property.name, name_of(wanted),
                            name_of(assignment.value.type)));
}

}  // namespace annals::graph
