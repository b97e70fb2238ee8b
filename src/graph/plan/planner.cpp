#include "graph/plan/planner.hpp"

#include <algorithm>
#include <bit>

namespace annals::graph {
namespace {

enum class Cost : std::uint8_t { known, key, to_one, fan_out, path, index, filtered_scan, scan };

// Of finding the node by this condition alone.
Cost cost_by(const Expression& condition, const Element& node, const Schema& schema) {
  Cost cost = Cost::scan;
  for (const Expression& side : condition.arguments) {
    if (condition.name == "and") cost = std::min(cost, cost_by(side, node, schema));
    if (side.form != Expression::Form::property || side.arguments.front().variable != node.variable)
      continue;
    cost = std::min(cost, Cost::filtered_scan);
    const std::vector<std::size_t> tables = schema.tables_of(Kind::node, node.members);
    const bool is_of_join = std::ranges::all_of(condition.arguments, [](const Expression& other) {
      return other.form == Expression::Form::property;
    });
    if (tables.size() != 1 || (condition.name != "=" && condition.name != "in")) continue;
    const Table& table = schema.tables[tables.front()];
    if (std::ranges::count(table.indexes, table.find(side.name)) > 0)
      cost = std::min(cost, Cost::index);
    if (table.key == table.find(side.name)) cost = is_of_join ? Cost::index : Cost::key;
  }
  return cost;
}

Cost cost_of(const Hop& hop, const Match& match, const std::set<VariableId>& known,
             const Schema& schema) {
  if (hop.edge == nullptr) {
    Cost cost = known.contains(hop.to->variable) ? Cost::known : Cost::scan;
    for (const Expression& condition : match.conditions)
      cost = std::min(cost, cost_by(condition, *hop.to, schema));
    return cost;
  }
  if (hop.edge->is_path) return Cost::path;
  if (known.contains(hop.to->variable)) return Cost::known;
  const bool goes_along = hop.edge->direction ==
                          (hop.goes_right ? Element::Direction::right : Element::Direction::left);
  const bool is_to_one =
      std::has_single_bit(hop.edge->members) &&
      schema.edges[static_cast<std::size_t>(std::countr_zero(hop.edge->members))].is_to_one;
  return goes_along && is_to_one ? Cost::to_one : Cost::fan_out;
}

std::vector<Hop> all_hops(const Match& match) {
  std::vector<Hop> hops;
  for (const Chain& chain : match.patterns) {
    for (std::size_t at = 0; at < chain.size(); at += 2) {
      hops.push_back({.to = &chain[at]});
      if (at > 0)
        hops.insert(hops.end(), {{&chain[at - 2], &chain[at - 1], &chain[at], true},
                                 {&chain[at], &chain[at - 1], &chain[at - 2], false}});
    }
  }
  return hops;
}

}  // namespace

std::vector<Hop> plan_match(const Match& match, std::set<VariableId> known, const Schema& schema) {
  std::vector<Hop> plan;
  for (std::vector<Hop> left = all_hops(match); !left.empty();) {
    const Hop best = std::ranges::min(left, {}, [&](const Hop& hop) {
      const bool is_possible = hop.from == nullptr || known.contains(hop.from->variable);
      return std::pair(!is_possible, is_possible ? cost_of(hop, match, known, schema) : Cost::scan);
    });
    plan.push_back(best);
    known.insert(best.to->variable);
    std::erase_if(left, [&](const Hop& hop) {
      return hop.edge == nullptr ? hop.to == best.to : hop.edge == best.edge;
    });
  }
  return plan;
}

}  // namespace annals::graph
