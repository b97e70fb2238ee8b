#include <fmt/core.h>

#include <bit>

#include "graph/binder/scope.hpp"

namespace annals::graph {
namespace {

// The node types at the far end of an edge whose near end is of `near`.
TypeSet far_ends(const Schema& schema, const Element& edge, bool goes_right, TypeSet near) {
  const bool goes_along =
      edge.direction != (goes_right ? Element::Direction::left : Element::Direction::right);
  const bool goes_against =
      edge.direction != (goes_right ? Element::Direction::right : Element::Direction::left);
  TypeSet far = 0;
  for (const EntityType& type : schema.edges) {
    if ((type.members & edge.members) == 0) continue;
    for (const auto& [from, to] : type.endpoints) {
      if (goes_along && (edge.is_path || (from & near) != 0)) far |= to;
      if (goes_against && (edge.is_path || (to & near) != 0)) far |= from;
    }
  }
  return far | (edge.shortest == 0 ? near : 0);
}

Expression written_operation(const char* name, Expression left, Expression right) {
  const std::size_t offset = right.offset;
  return {Expression::Form::operation, name, {std::move(left), std::move(right)}, offset};
}

}  // namespace

TypeSet Scope::members_of(const Element& element) const {
  TypeSet members = schema_->all(element.kind);
  for (const std::vector<std::string>& group : element.labels) {
    TypeSet any = 0;
    for (const std::string& label : group)
      any |= members_named(element.kind, label, element.offset);
    members &= any;
  }
  return members;
}

// An edge that is known already gets a variable of its own here, which must equal it.
void Scope::declare(Element& element, Match& match, VariableId first_new) {
  element.members = members_of(element);
  const Type type{element.kind, element.is_path ? 1 : 0, element.members};
  const auto known = names.find(element.name);
  if (known == names.end()) {
    element.variable = add_variable(type, element.name);
    return;
  }
  const Type had = (*variables_)[known->second];
  const bool is_alike = had.kind == type.kind && had.depth == type.depth;
  if (!is_alike && !had.is_open())
    throw error(element.offset, fmt::format("\"{}\" is of type {}, not {}", element.name,
                                            name_of(had), name_of(type)));
  if (element.kind == Kind::edge && known->second >= first_new)
    throw error(element.offset,
                fmt::format("one match cannot use the edge \"{}\" twice", element.name));
  if (is_alike) element.members &= had.members;
  element.variable = element.kind == Kind::node ? known->second : add_variable(type);
  if (element.kind == Kind::edge)
    match.conditions.push_back(
        written_operation("=", use_of(element.variable), use_of(known->second)));
}

void Scope::declare_path(Chain& chain) {
  if (chain.name.empty()) return;
  if (names.contains(chain.name)) throw taken_name(chain.name, chain.elements.front().offset);
  chain.variable = add_variable({Kind::path}, chain.name);
}

void Scope::add_property_conditions(Element& element, Match& match) {
  if (element.is_path && !element.properties.empty())
    element.step = add_variable({Kind::edge, 0, element.members});
  for (auto& [name, value] : element.properties) {
    const std::size_t offset = value.offset;
    const Expression owner = use_of(element.is_path ? element.step : element.variable);
    (element.is_path ? element.step_conditions : match.conditions)
        .push_back(written_operation("=", {Expression::Form::property, name, {owner}, offset},
                                     std::move(value)));
  }
  element.properties.clear();
  for (Expression& condition : element.step_conditions) bind_condition(condition);
}

// What the edges' endpoints allow decides which tables a node without a label is looked for in.
void Scope::narrow(Chain& pattern, VariableId first_new) {
  std::vector<Element>& chain = pattern.elements;
  for (std::size_t at = 1; at < chain.size(); at += 2)
    chain[at + 1].members &= far_ends(*schema_, chain[at], true, chain[at - 1].members);
  for (std::size_t left = chain.size(); left > 2; left -= 2)
    chain[left - 3].members &= far_ends(*schema_, chain[left - 2], false, chain[left - 1].members);
  for (std::size_t at = 1; at < chain.size(); at += 2) {
    Element one = chain[at];
    one.properties.clear();
    for (TypeSet rest = one.members; rest != 0 && !one.is_path; rest &= rest - 1) {
      one.members = only(first_in(rest));
      if ((far_ends(*schema_, one, true, chain[at - 1].members) & chain[at + 1].members) == 0)
        chain[at].members &= ~one.members;
    }
  }
  for (const Element& element : chain) {
    TypeSet& members = (*variables_)[element.variable].members;
    // One that nothing can match keeps its properties' types.
    if (element.variable >= first_new && (members & element.members) != 0)
      members &= element.members;
  }
}

void Scope::bind(Match& match) {
  const VariableId first_new = variables_->size();
  for (Chain& chain : match.patterns) {
    for (Element& element : chain.elements) declare(element, match, first_new);
    declare_path(chain);
  }
  for (Chain& chain : match.patterns) narrow(chain, first_new);
  for (Chain& chain : match.patterns) {
    for (Element& element : chain.elements) add_property_conditions(element, match);
  }
  for (Expression& condition : match.conditions) bind_condition(condition);
  refuse_conditions_on_shortest_paths(match);
}

// That would ask for the shortest of the paths that meet them, which may take a search of all.
void Scope::refuse_conditions_on_shortest_paths(const Match& match) const {
  for (const Chain& chain : match.patterns) {
    if (chain.search == Chain::Search::every_path) continue;
    for (const Expression& condition : match.conditions) {
      for_each_part(condition, [&](const Expression& part) {
        if (part.variable != no_variable &&
            (part.variable == chain.variable || part.variable == chain.elements[1].variable))
          throw error(condition.offset,
                      "a condition on a shortest path in its own MATCH is not supported",
                      "test the path that was found: WITH * WHERE ...");
      });
    }
  }
}

void Scope::declare_created(Element& element, bool is_merged) {
  if (const auto known = names.find(element.name); known != names.end()) {
    const Type& had = (*variables_)[known->second];
    const bool is_node = element.kind == Kind::node && (had.is(Kind::node) || had.is(Kind::any));
    const bool is_only_named = element.labels.empty() && !element.has_braces;
    if (!is_node || !is_only_named) throw taken_name(element.name, element.offset);
    element.variable = known->second;
    return;
  }
  element.members = members_of(element);
  if (element.labels.empty() || std::popcount(element.members) != 1 || element.is_path)
    throw error(element.offset, "what is created needs exactly one type, which is not a supertype");
  if (element.kind == Kind::edge && element.direction == Element::Direction::either && !is_merged)
    throw error(element.offset, "an edge that is created needs a direction");
  const VariableId variable = add_variable({element.kind, 0, element.members});
  for (auto& [name, value] : element.properties) {
    Assignment assignment{{Expression::Form::property, name, {use_of(variable)}, value.offset},
                          value};
    bind(assignment);
    value = std::move(assignment.value);
  }
  element.variable = variable;
  if (!element.name.empty()) names[element.name] = variable;
}

void Scope::bind_created(Chain& chain, bool is_merged) {
  std::vector<Element>& elements = chain.elements;
  if (elements.size() == 1 && names.contains(elements.front().name))
    throw taken_name(elements.front().name, elements.front().offset);
  // The nodes first, and then the edges between them.
  for (const std::size_t first : {0, 1}) {
    for (std::size_t at = first; at < elements.size(); at += 2)
      declare_created(elements[at], is_merged);
  }
  declare_path(chain);
}

}  // namespace annals::graph
