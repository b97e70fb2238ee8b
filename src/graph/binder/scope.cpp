#include "graph/binder/scope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "graph/functions/calendar.hpp"
#include "graph/functions/function.hpp"

namespace annals::graph {
namespace {

using Form = Expression::Form;

bool are_comparable(const Type& a, const Type& b) {
  if (a.is_open() || b.is_open() || (a.is_number() && b.is_number())) return true;
  return a.depth > 0 ? b.depth > 0 : b.is(a.kind);
}

// The schema gives its type, so that a comparison with another type is a mistake.
bool is_stored_property(const Expression& expression) {
  return expression.form == Form::property && expression.arguments.front().type.is_entity();
}

// Such a list is built once, and not for each row.
void fold_constant_list(Expression& list) {
  if (!std::ranges::all_of(list.arguments,
                           [](const Expression& item) { return item.form == Form::literal; }))
    return;
  Row items;
  items.reserve(list.arguments.size());
  for (Expression& item : list.arguments) items.push_back(std::move(item.value));
  list = {.offset = list.offset, .value = std::move(items), .type = list.type};
}

}  // namespace

std::string spelling_of(const Expression& expression) {
  std::string text =
      fmt::format("{}{}{}{}(", static_cast<int>(expression.form), to_json(expression.name),
                  to_json(expression.value), expression.is_distinct);
  for (const std::string& key : expression.keys) text += to_json(key);
  if (expression.match) text += std::to_string(expression.offset);
  for (const Expression& argument : expression.arguments) text += spelling_of(argument);
  return text + ")";
}

VariableId Scope::add_variable(const Type& type, const std::string& name) {
  variables_->push_back(type);
  if (!name.empty()) names[name] = variables_->size() - 1;
  return variables_->size() - 1;
}

Expression Scope::use_of(VariableId variable) const {
  return {.form = Form::variable, .type = (*variables_)[variable], .variable = variable};
}

void Scope::bind_variable(Expression& expression) const {
  if (expression.variable != no_variable) return;
  const auto found = names.find(expression.name);
  if (found == names.end()) throw unknown_variable(expression.name, expression.offset);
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

Error Scope::unknown_variable(const std::string& name, std::size_t offset) const {
  std::vector<std::string_view> known;
  known.reserve(names.size());
  for (const auto& [own, variable] : names) known.push_back(own);
  const std::string_view meant = name.size() > 2 ? closest(name, known) : "";
  return error(offset, fmt::format("there is no variable \"{}\" here", name),
               meant.empty() ? "" : fmt::format("did you mean {}?", meant));
}

Error Scope::taken_name(const std::string& name, std::size_t offset) const {
  return error(offset, fmt::format("\"{}\" exists already", name));
}

void Scope::bind_parameter(Expression& expression) const {
  const auto given = parameters_->find(expression.name);
  if (given == parameters_->end())
    throw error(expression.offset, fmt::format("${} has no value", expression.name),
                fmt::format("add --param {}=VALUE", expression.name));
  expression.type = type_of(given->second.value);
}

void Scope::bind_label_test(Expression& expression) const {
  const Type& owner = expression.arguments.front().type;
  if (!owner.is_entity() && !owner.is_open())
    throw error(expression.offset, fmt::format("a {} has no labels", name_of(owner)));
  const Kind kind = owner.is(Kind::edge) ? Kind::edge : Kind::node;
  expression.type = {Kind::boolean, 0, ~TypeSet{0}};
  for (const std::string& label : expression.keys)
    expression.type.members &= members_named(kind, label, expression.offset);
}

void Scope::bind_stored_property(Expression& expression) const {
  const Type& owner = expression.arguments.front().type;
  for (const std::size_t table : schema_->tables_of(owner.kind, owner.members)) {
    if (expression.places[table] < 0) continue;
    const Property& property =
        schema_->tables[table].properties[static_cast<std::size_t>(expression.places[table])];
    expression.type = common_type(expression.type, {property.is_time ? Kind::time : property.kind});
  }
  if (std::ranges::max(expression.places) >= 0) return;
  std::vector<std::string_view> known;
  for (const Table& table : schema_->tables)
    std::ranges::transform(
        table.properties, std::back_inserter(known),
        [](const Property& property) { return std::string_view(property.name); });
  const std::string_view meant = closest(expression.name, known);
  throw error(
      expression.offset, fmt::format("there is no property \"{}\"", expression.name),
      meant.empty() ? "annals graph schema lists them" : fmt::format("did you mean {}?", meant));
}

void Scope::bind_property(Expression& expression) const {
  const Type& owner = expression.arguments.front().type;
  expression.places.clear();
  for (const Table& table : schema_->tables) {
    const std::optional<std::size_t> place = table.find(expression.name);
    expression.places.push_back(place ? static_cast<int>(*place) : -1);
  }
  if (owner.is_entity()) {
    bind_stored_property(expression);
  } else if (owner.is(Kind::time) || owner.is(Kind::duration)) {
    const std::optional<std::int64_t> part = owner.is(Kind::time)
                                                 ? part_of(Instant(), expression.name)
                                                 : part_of(Duration(), expression.name);
    if (!part)
      throw error(expression.offset, fmt::format("the part \"{}\" of a {} is not supported",
                                                 expression.name, name_of(owner)));
    expression.type = {Kind::integer};
  } else if (owner.is_open() || owner.is(Kind::map)) {
    expression.type = {Kind::any};
  } else {
    throw error(expression.offset, fmt::format("a {} has no properties", name_of(owner)));
  }
}

void Scope::adapt(Expression& expression, const Type& wanted) const {
  if (expression.form == Form::parameter && wanted.is(Kind::text) && expression.type.depth == 0 &&
      !expression.type.is(Kind::null) && parameters_->find(expression.name)->second.typed)
    expression.type = wanted;
}

void Scope::bind_comparison(Expression& expression) const {
  Expression& left = expression.arguments[0];
  Expression& right = expression.arguments[1];
  const bool is_membership = expression.name == "in";
  if (is_membership && right.type.depth == 0 && !right.type.is_open())
    throw error(expression.offset, "IN takes a list");
  adapt(left, is_membership ? right.type.item() : right.type);
  if (!is_membership) adapt(right, left.type);
  const Type other = is_membership ? right.type.item() : right.type;
  if ((is_stored_property(left) || is_stored_property(right)) && !are_comparable(left.type, other))
    throw error(
        expression.offset,
        fmt::format("comparing {} with {} is not supported", name_of(left.type), name_of(other)),
        "toString(), toInteger() and datetime() convert");
}

void Scope::bind_operation(Expression& expression) const {
  const std::string& name = expression.name;
  std::vector<Expression>& arguments = expression.arguments;
  if (is_aggregate(name) || expression.is_distinct)
    throw error(expression.offset, name + "() cannot aggregate here");
  if (name == "and" || name == "or") {
    for (const Expression& side : arguments) require_condition(side);
    expression.type = {Kind::boolean};
    return;
  }
  if (name == "coalesce" && !arguments.empty()) {
    for (const Expression& argument : arguments)
      expression.type = common_type(expression.type, argument.type);
    return;
  }
  if (is_comparison(name) || name == "in") bind_comparison(expression);
  bind_call(expression);
}

void Scope::bind_call(Expression& expression) const {
  const std::string& name = expression.name;
  std::vector<Expression>& arguments = expression.arguments;
  expression.function = find_function(name);
  if (expression.function == nullptr) {
    const std::string_view meant = closest(name, function_names());
    throw error(expression.offset, title_of(name) + " is not supported",
                meant.empty() ? "" : fmt::format("did you mean {}()?", meant));
  }
  const bool is_on_text = is_one_of(name, {"starts with", "ends with", "contains", "=~"});
  std::vector<Type> types;
  std::vector<std::string> type_names;
  bool has_stored_other = false;
  for (Expression& argument : arguments) {
    if (is_on_text) adapt(argument, {Kind::text});
    has_stored_other = has_stored_other || (is_stored_property(argument) &&
                                            !are_comparable(argument.type, {Kind::text}));
    types.push_back(argument.type);
    type_names.push_back(name_of(argument.type));
  }
  const std::optional<Type> result = result_type(*expression.function, types);
  if (!result || (is_on_text && has_stored_other))
    throw error(expression.offset,
                fmt::format("{} of {} is not supported", title_of(name),
                            types.empty() ? "nothing" : join(type_names, " and ")));
  expression.type = *result;
  if (Type{result->kind}.is_entity()) expression.type.members &= schema_->all(result->kind);
  if (name == "+" && result->depth > 0 && types[0].depth > 0 && types[1].depth > 0)
    expression.type = common_type(types[0], types[1]);
}

// A comprehension, a quantifier or a reduction.
void Scope::bind_each(Expression& expression) {
  std::vector<Expression>& parts = expression.arguments;
  bind(parts[0]);
  if (parts[0].type.depth == 0 && !parts[0].type.is_open())
    throw error(parts[0].offset, "IN takes a list");
  Scope inner = *this;
  // The new variables shadow outer ones, so an expression that names them must be computed anew.
  std::erase_if(inner.computed, [&](const auto& known) {
    return contains(known.first, spelling_of(parts[1])) ||
           (parts.size() > 4 && contains(known.first, spelling_of(parts[3])));
  });
  parts[1] = use_of(inner.add_variable(parts[0].type.item(), parts[1].name));
  if (expression.form == Form::reduce) {
    bind(parts[2]);
    parts[3] = use_of(inner.add_variable({Kind::any}, parts[3].name));
    inner.bind(parts[4]);
    expression.type = common_type(parts[2].type, parts[4].type);
    return;
  }
  inner.bind_condition(parts[2]);
  inner.bind(parts[3]);
  expression.type = expression.name == "list" ? parts[3].type.list() : Type{Kind::boolean};
}

void Scope::bind_subquery(Expression& expression) {
  // A bare pattern cannot bring in a variable, so a new name in it is misspelt.
  for (const Element& element : expression.match->patterns.front().elements) {
    if (expression.is_bare_pattern && !element.name.empty() && !names.contains(element.name))
      throw unknown_variable(element.name, element.offset);
  }
  Scope inner = *this;
  inner.computed.clear();
  expression.match = std::make_shared<Match>(*expression.match);
  inner.bind(*expression.match);
  for (Expression& result : expression.arguments) inner.bind(result);
  expression.type = {expression.name == "count" ? Kind::integer : Kind::boolean};
  if (expression.name == "list") expression.type = expression.arguments.front().type.list();
}

// A list, a map or a CASE.
void Scope::bind_composite(Expression& expression) {
  const std::vector<Expression>& parts = expression.arguments;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if (expression.form == Form::choice && at % 2 == 0 && at + 1 < parts.size()) {
      require_condition(parts[at]);
    } else {
      expression.type = common_type(expression.type, parts[at].type);
    }
  }
  if (expression.form == Form::projection && !parts.front().type.is_entity() &&
      !parts.front().type.is_open() && !parts.front().type.is(Kind::map))
    throw error(expression.offset,
                fmt::format("a {} has no properties", name_of(parts.front().type)));
  if (expression.form == Form::map || expression.form == Form::projection)
    expression.type = {Kind::map};
  if (expression.form != Form::list) return;
  expression.type = expression.type.list();
  fold_constant_list(expression);
}

void Scope::require_condition(const Expression& expression) const {
  if (!expression.type.is(Kind::boolean) && !expression.type.is_open())
    throw error(expression.offset, "expected a condition, not " + name_of(expression.type));
}

void Scope::bind_condition(Expression& expression) {
  bind(expression);
  require_condition(expression);
}

void Scope::bind_value(Expression& expression) {
  if (expression.is_bare_pattern)
    throw error(expression.offset, "a pattern is a condition, and not a value",
                "write EXISTS { pattern }, or [pattern | value]");
  bind(expression);
}

void Scope::bind(Expression& expression) {
  const bool is_leaf = expression.is_given() || expression.form == Form::variable;
  const auto known =
      computed.empty() || is_leaf ? computed.end() : computed.find(spelling_of(expression));
  if (known != computed.end()) {
    expression = use_of(known->second);
    return;
  }
  const bool has_own_scope = expression.form == Form::subquery || expression.iterates();
  if (!has_own_scope) {
    for (Expression& argument : expression.arguments) bind(argument);
  }
  switch (expression.form) {
    case Form::literal:
      expression.type = type_of(expression.value);
      break;
    case Form::parameter:
      bind_parameter(expression);
      break;
    case Form::variable:
      bind_variable(expression);
      break;
    case Form::property:
      bind_property(expression);
      break;
    case Form::has_label:
      bind_label_test(expression);
      break;
    case Form::operation:
      bind_operation(expression);
      break;
    case Form::subquery:
      bind_subquery(expression);
      break;
    case Form::each:
    case Form::reduce:
      bind_each(expression);
      break;
    default:
      bind_composite(expression);
  }
}

void Scope::bind(Assignment& assignment) {
  bind(assignment.property);
  bind_value(assignment.value);
  const Type& wanted = assignment.property.type;
  adapt(assignment.value, wanted);
  const Type& given = assignment.value.type;
  const Type& owner = assignment.property.arguments.front().type;
  if (wanted.is(Kind::null) || (!owner.is_entity() && !owner.is_open()))
    throw error(assignment.property.offset,
                fmt::format("this has no property \"{}\"", assignment.property.name));
  if (!are_comparable(wanted, given) ||
      (given.is(Kind::real) && !wanted.is(Kind::real) && !wanted.is_open()))
    throw error(assignment.value.offset,
                fmt::format("\"{}\" takes {}, not {}", assignment.property.name, name_of(wanted),
                            name_of(given)));
}

}  // namespace annals::graph
