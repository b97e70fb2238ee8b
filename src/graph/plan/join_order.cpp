#include "graph/plan/join_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "graph/plan/conditions.hpp"

namespace annals::graph {
namespace {

using Method = Hop::Method;

constexpr double items_in_a_list = 5;
constexpr double usual_path_length = 3;
constexpr std::size_t max_tried_starts = 16;

// A hop that may be taken next. Its elements are those of the match.
struct Candidate {
  const Chain* chain = nullptr;
  const Element* from = nullptr;
  const Element* edge = nullptr;
  const Element* to = nullptr;
  bool goes_right = true;
};

struct Estimate {
  Method method = Method::scan;
  double work = 0;  // For each row before it.
  double rows = 0;  // Likewise.
  std::optional<Seek> seek;
};

struct Order {
  std::vector<std::pair<Candidate, Estimate>> hops;
  double cost = 0;
};

std::vector<Way> ways_of(const Schema& schema, const Element& edge, bool goes_right) {
  const bool is_either = edge.direction == Element::Direction::either;
  const bool goes_along = goes_right == (edge.direction == Element::Direction::right);
  std::vector<Way> ways;
  for (const EntityType& type : schema.edges) {
    if ((type.members & edge.members) == 0) continue;
    Way outgoing{.table = type.table, .is_outgoing = true};
    Way incoming{.table = type.table, .is_outgoing = false, .skips_loops = is_either};
    for (const auto& [from, to] : type.endpoints) {
      outgoing.from |= from;
      incoming.from |= to;
    }
    if (is_either || goes_along) ways.push_back(outgoing);
    if (is_either || !goes_along) ways.push_back(incoming);
  }
  return ways;
}

class MatchPlanner {
 public:
  MatchPlanner(const Match& match, const MatchContext& context)
      : match_(&match),
        context_(&context),
        schema_(context.schema),
        conditions_(conjuncts_of(match.conditions)) {
    for (const Chain& chain : match.patterns) {
      const std::vector<Element>& elements = chain.elements;
      for (std::size_t at = 0; at < elements.size(); at += 2) {
        const Element* node = &elements[at];
        candidates_.push_back({.chain = &chain, .to = node});
        if (at == 0) continue;
        const Element* before = &elements[at - 2];
        const Element* edge = &elements[at - 1];
        candidates_.push_back(
            {.chain = &chain, .from = before, .edge = edge, .to = node, .goes_right = true});
        candidates_.push_back(
            {.chain = &chain, .from = node, .edge = edge, .to = before, .goes_right = false});
      }
      for (const Element& element : elements) own_.insert(element.variable);
      own_.insert(chain.variable);
    }
    own_.erase(no_variable);
    std::erase_if(own_, [&](VariableId variable) { return context.known.contains(variable); });
    for (const Expression& condition : conditions_) needs_.push_back(needs_of(condition));
  }

  MatchPlan plan() {
    Order best = order_from(nullptr);
    std::size_t tried = 0;
    for (const Candidate& start : candidates_) {
      if (start.edge != nullptr || !own_.contains(start.to->variable) || ++tried > max_tried_starts)
        continue;
      if (Order order = order_from(&start); order.cost < best.cost) best = std::move(order);
    }
    return as_plan(best);
  }

 private:
  [[nodiscard]] std::set<VariableId> needs_of(const Expression& expression) const {
    std::set<VariableId> needs = variables_in(expression);
    std::erase_if(needs, [&](VariableId variable) { return !own_.contains(variable); });
    return needs;
  }

  [[nodiscard]] double size_of(std::size_t table) const {
    return std::max(1.0, static_cast<double>((*context_->sizes)(table)));
  }

  // A table's rows are taken to be spread evenly over its types.
  [[nodiscard]] double count_of(TypeSet nodes) const {
    double count = 0;
    for (const std::size_t table : schema_->tables_of(Kind::node, nodes)) {
      const TypeSet all = schema_->tables[table].members;
      count += size_of(table) * std::popcount(all & nodes) / std::popcount(all);
    }
    return std::max(count, 1.0);
  }

  [[nodiscard]] bool is_key(const Element& node, const std::string& property) const {
    return std::ranges::all_of(
        schema_->tables_of(Kind::node, node.members), [&](std::size_t table) {
          return property.empty() ||
                 schema_->tables[table].find(property) == schema_->tables[table].key;
        });
  }

  [[nodiscard]] double matches_of(const Seek& seek, const Element& node) const {
    double values = 0;
    for (const Hop::Sought& sought : seek.values) values += sought.is_list ? items_in_a_list : 1;
    return is_key(node, seek.property) ? values
                                       : values * std::max(1.0, count_of(node.members) / 100);
  }

  // Of the conditions that can be tested once the candidate is taken.
  [[nodiscard]] double share_left(const Candidate& next,
                                  const std::set<VariableId>& unbound) const {
    const auto is_new = [&](VariableId variable) {
      return variable == next.to->variable ||
             (next.edge != nullptr && variable == next.edge->variable);
    };
    double share = 1;
    for (std::size_t at = 0; at < conditions_.size(); ++at) {
      const auto waits = [&](VariableId variable) { return unbound.contains(variable); };
      const auto still_waits = [&](VariableId variable) {
        return waits(variable) && !is_new(variable);
      };
      if (std::ranges::none_of(needs_[at], waits) || std::ranges::any_of(needs_[at], still_waits))
        continue;
      const std::optional<Seek> seek = seek_in(conditions_[at], next.to->variable, unbound);
      share *= seek ? std::min(1.0, matches_of(*seek, *next.to) / count_of(next.to->members))
                    : selectivity_of(conditions_[at]);
    }
    return share;
  }

  [[nodiscard]] Estimate estimate_start(const Candidate& next,
                                        const std::set<VariableId>& unbound) const {
    if (!unbound.contains(next.to->variable))
      return {.method = Method::known, .work = 0, .rows = 1};
    const double all = count_of(next.to->members);
    Estimate best{.method = Method::scan, .work = all, .rows = all * share_left(next, unbound)};
    for (const Expression& condition : conditions_) {
      std::optional<Seek> seek =
          may_fail(condition) ? std::nullopt : seek_in(condition, next.to->variable, unbound);
      if (!seek || (best.seek && matches_of(*seek, *next.to) >= best.work)) continue;
      best = {Method::seek, matches_of(*seek, *next.to), best.rows, std::move(seek)};
    }
    return best;
  }

  [[nodiscard]] double degree_of(const Candidate& next) const {
    double degree = 0;
    for (const Way& way : ways_of(*schema_, *next.edge, next.goes_right)) {
      if ((way.from & next.from->members) == 0 && !next.edge->is_path) continue;
      const TypeSet type = schema_->tables[way.table].members;
      const bool is_to_one = way.is_outgoing && schema_->edges[first_in(type)].is_to_one;
      degree += is_to_one ? 1 : size_of(way.table) / count_of(way.from);
    }
    return degree;
  }

  // Such edges form trees, in which each node has one path from another.
  [[nodiscard]] bool forms_trees(const Element& edge) const {
    return edge.direction != Element::Direction::either && std::has_single_bit(edge.members) &&
           schema_->edges[first_in(edge.members)].is_to_one;
  }

  [[nodiscard]] bool may_share_edges(const Element& edge) const {
    return std::ranges::any_of(candidates_, [&](const Candidate& other) {
      return other.edge != nullptr && other.edge != &edge &&
             (other.edge->members & edge.members) != 0;
    });
  }

  [[nodiscard]] bool is_in_conditions(VariableId variable) const {
    return std::ranges::any_of(
        needs_, [&](const std::set<VariableId>& needs) { return needs.contains(variable); });
  }

  // Where only a path's ends and least length matter, each node need be reached only once.
  [[nodiscard]] Method method_of(const Candidate& next) const {
    const Element& edge = *next.edge;
    if (!edge.is_path) return Method::expand;
    if (next.chain->search == Chain::Search::shortest) return Method::reach;
    if (next.chain->search == Chain::Search::all_shortest) return Method::all_shortest;
    const bool is_looked_into = std::ranges::any_of(
        std::array{edge.variable, next.chain->variable}, [&](VariableId variable) {
          return context_->inspected.contains(variable) || is_in_conditions(variable);
        });
    const bool only_ends_matter = context_->ignores_repeats && edge.shortest <= 1 &&
                                  !is_looked_into && !may_share_edges(edge);
    return only_ends_matter && !forms_trees(edge) ? Method::reach : Method::trails;
  }

  [[nodiscard]] Estimate estimate_step(const Candidate& next,
                                       const std::set<VariableId>& unbound) const {
    const Method method = method_of(next);
    const double degree = degree_of(next);
    const double targets = count_of(next.to->members);
    const bool is_known = !unbound.contains(next.to->variable);
    double found = degree;
    if (next.edge->is_path) {
      const auto length = static_cast<double>(next.edge->longest.value_or(
          next.edge->shortest + static_cast<std::int64_t>(usual_path_length)));
      found = std::min(std::pow(std::max(degree, 1.3), std::min(length, 20.0)), 1e12);
      if (method != Method::trails || forms_trees(*next.edge)) found = std::min(found, targets);
    }
    // A known node is found among the sorted edges at once.
    const double work = is_known && method == Method::expand ? 1 : found;
    const double matches = is_known ? std::min(found / targets, 1.0) : found;
    return {.method = method, .work = work, .rows = matches * share_left(next, unbound)};
  }

  [[nodiscard]] bool is_possible(const Candidate& next, const std::set<VariableId>& unbound) const {
    if (next.edge == nullptr) return true;
    return !unbound.contains(next.from->variable) &&
           std::ranges::none_of(next.edge->step_conditions, [&](const Expression& condition) {
             return std::ranges::any_of(
                 needs_of(condition), [&](VariableId needed) { return unbound.contains(needed); });
           });
  }

  // Greedy. With a null `start`, it chooses the first hop too.
  [[nodiscard]] Order order_from(const Candidate* start) const {
    Order order;
    std::set<VariableId> unbound = own_;
    double rows = 1;
    for (std::vector<Candidate> left = candidates_; !left.empty(); start = nullptr) {
      std::optional<std::pair<Candidate, Estimate>> best;
      for (const Candidate& next : start != nullptr ? std::vector{*start} : left) {
        if (!is_possible(next, unbound)) continue;
        Estimate estimate =
            next.edge == nullptr ? estimate_start(next, unbound) : estimate_step(next, unbound);
        if (!best || rank_of(next, estimate) < rank_of(best->first, best->second))
          best.emplace(next, std::move(estimate));
      }
      if (!best)
        throw Error(ErrorCode::bad_input,
                    "a path's properties that depend on the path itself are not supported");
      order.cost += rows * (best->second.work + best->second.rows);
      rows *= best->second.rows;
      const Candidate taken = best->first;
      best->second.rows = rows;
      order.hops.push_back(std::move(*best));
      unbound.erase(taken.to->variable);
      if (taken.edge != nullptr) unbound.erase(taken.edge->variable);
      std::erase_if(left, [&](const Candidate& other) {
        return other.edge == nullptr ? other.to == taken.to : other.edge == taken.edge;
      });
    }
    return order;
  }

  // A second start multiplies the rows, so it is taken early only if it is a single node.
  [[nodiscard]] static std::pair<int, double> rank_of(const Candidate& next,
                                                      const Estimate& estimate) {
    if (estimate.method == Method::known) return {0, 0};
    const bool multiplies = next.edge == nullptr && estimate.work > 1;
    return {multiplies ? 2 : 1, estimate.rows + estimate.work / 10};
  }

  [[nodiscard]] Hop as_hop(const Candidate& taken, const Estimate& estimate,
                           const std::vector<Hop>& earlier) const {
    Hop hop{.method = estimate.method,
            .to = *taken.to,
            .goes_right = taken.goes_right,
            .rows = estimate.rows};
    if (estimate.seek) {
      hop.property = estimate.seek->property;
      hop.values = estimate.seek->values;
    }
    if (taken.edge == nullptr) return hop;
    hop.is_shortest = taken.chain->search != Chain::Search::every_path;
    hop.from = *taken.from;
    hop.edge = *taken.edge;
    hop.ways = ways_of(*schema_, hop.edge, hop.goes_right);
    for (const Hop& other : earlier) {
      // A shortest path is the same whatever else is matched.
      if (hop.is_shortest || other.is_shortest) continue;
      if ((other.edge.members & hop.edge.members) != 0) hop.apart.push_back(other.edge.variable);
    }
    hop.keeps_edges = context_->used.contains(hop.edge.variable) ||
                      is_in_conditions(hop.edge.variable) || taken.chain->variable != no_variable ||
                      may_share_edges(*taken.edge);
    return hop;
  }

  [[nodiscard]] MatchPlan as_plan(const Order& order) const {
    MatchPlan plan{.bound = {own_.begin(), own_.end()}};
    std::set<VariableId> unbound = own_;
    std::vector<bool> is_placed(conditions_.size());
    const auto place_conditions = [&](std::vector<Expression>& filters, bool is_last) {
      for (std::size_t at = 0; at < conditions_.size(); ++at) {
        const bool waits = std::ranges::any_of(
            needs_[at], [&](VariableId needed) { return unbound.contains(needed); });
        if (is_placed[at] || (!is_last && (waits || may_fail(conditions_[at])))) continue;
        is_placed[at] = true;
        filters.push_back(conditions_[at]);
      }
    };
    place_conditions(plan.preconditions, false);
    for (const auto& [taken, estimate] : order.hops) {
      Hop hop = as_hop(taken, estimate, plan.hops);
      hop.is_to_known = !unbound.contains(hop.to.variable);
      unbound.erase(hop.to.variable);
      unbound.erase(hop.edge.variable);
      for (const Chain& chain : match_->patterns) {
        const auto waits = [&](const Element& element) {
          return unbound.contains(element.variable);
        };
        if (std::ranges::none_of(chain.elements, waits) && unbound.erase(chain.variable) > 0)
          hop.paths.push_back(chain);
      }
      place_conditions(hop.filters, plan.hops.size() + 1 == order.hops.size());
      plan.hops.push_back(std::move(hop));
    }
    return plan;
  }

  const Match* match_;
  const MatchContext* context_;
  const Schema* schema_;
  std::vector<Expression> conditions_;
  std::vector<std::set<VariableId>> needs_;  // By condition, among `own_`.
  std::vector<Candidate> candidates_;
  std::set<VariableId> own_;  // What the match binds.
};

}  // namespace

MatchPlan plan_match(const Match& match, const MatchContext& context) {
  return MatchPlanner(match, context).plan();
}

}  // namespace annals::graph
