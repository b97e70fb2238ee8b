#include "graph/exec/matcher.hpp"

#include <algorithm>

#include "graph/functions/function.hpp"

namespace annals::graph {

Path path_of(const Chain& chain, const Row& row, Reader& reader) {
  Path path;
  for (const Element& element : chain.elements) {
    const Value& value = row[element.variable];
    if (!element.is_path) {
      // A path of variable length has put its last node there.
      if (element.kind == Kind::edge || path.parts.size() % 2 == 0) path.parts.push_back(value);
      continue;
    }
    for (const Value& edge : value.items()) {
      const auto [source, target] = reader.ends(edge.integer());
      const Node next{source == path.parts.back().integer() ? target : source};
      path.parts.insert(path.parts.end(), {edge, next});
    }
  }
  return path;
}

bool Matcher::run(const Sink& sink) {
  sink_ = &sink;
  return !evaluator_->all_hold(plan_->preconditions) || take(0);
}

// Zero for a null.
std::int64_t Matcher::node_in(const Element& element) const {
  const Value& value = evaluator_->row[element.variable];
  if (const auto* node = value.as<Node>()) return node->id;
  if (value.is_null()) return 0;
  throw cannot_answer("a pattern takes a node, not " + describe_type(value));
}

bool Matcher::arrive(std::size_t at) {
  const Hop& hop = plan_->hops[at];
  reader_->tick();
  for (const Chain& chain : hop.paths)
    evaluator_->row[chain.variable] = path_of(chain, evaluator_->row, *reader_);
  return (!hop.filters.empty() && !evaluator_->all_hold(hop.filters)) || take(at + 1);
}

bool Matcher::take(std::size_t at) {
  if (at == plan_->hops.size()) return (*sink_)();
  const Hop& hop = plan_->hops[at];
  switch (hop.method) {
    case Hop::Method::known: {
      const std::int64_t node = node_in(hop.to);
      const bool is_there =
          node != 0 && (evaluator_->has_deleted ? (reader_->type_of(node) & hop.to.members) != 0
                                                : reader_->is_end_among(node, hop.to.members));
      return !is_there || arrive(at);
    }
    case Hop::Method::seek:
      return seek(at);
    case Hop::Method::scan:
      return scan(at);
    case Hop::Method::expand:
      return expand(at);
    case Hop::Method::trails:
      return follow_trails(at);
    default:
      return search(at);
  }
}

bool Matcher::start_at(std::size_t at, std::int64_t node) {
  evaluator_->row[plan_->hops[at].to.variable] = Node{node};
  return arrive(at);
}

bool Matcher::scan(std::size_t at) {
  const TypeSet members = plan_->hops[at].to.members;
  for (const std::size_t table : reader_->schema().tables_of(Kind::node, members)) {
    for (std::size_t place = 1, last = reader_->extent(table); place <= last; ++place) {
      if ((reader_->type_of(id_at(table, place)) & members) != 0 &&
          !start_at(at, id_at(table, place)))
        return false;
    }
  }
  return true;
}

// It may find too many: the condition that the seek came from stays among the filters.
bool Matcher::seek(std::size_t at) {
  const Hop& hop = plan_->hops[at];
  const std::vector<std::size_t> tables = reader_->schema().tables_of(Kind::node, hop.to.members);
  std::vector<std::int64_t> nodes;
  const auto add_nodes_with = [&](const Value& value) {
    if (hop.property.empty()) {
      if (value.kind() == Kind::node) nodes.push_back(value.integer());
      return;
    }
    for (const std::size_t table : tables) {
      if (const std::optional<std::size_t> place =
              reader_->schema().tables[table].find(hop.property))
        std::ranges::copy(reader_->find(table, *place, value), std::back_inserter(nodes));
    }
  };
  for (const auto& [expression, is_list] : hop.values) {
    Value scratch;
    const Value& value = evaluator_->view(expression, scratch);
    if (!is_list) add_nodes_with(value);
    if (is_list && value.as<Row>() != nullptr) std::ranges::for_each(value.items(), add_nodes_with);
  }
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  return std::ranges::all_of(nodes, [&](std::int64_t node) {
    return !reader_->is_end_among(node, hop.to.members) || start_at(at, node);
  });
}

bool Matcher::is_wanted_end(const Hop& hop, std::int64_t node) const {
  return (!hop.is_to_known || node == node_in(hop.to)) &&
         reader_->is_end_among(node, hop.to.members);
}

bool Matcher::is_used_earlier(const Hop& hop, std::int64_t edge) const {
  return std::ranges::any_of(hop.apart, [&](VariableId variable) {
    const Value& earlier = evaluator_->row[variable];
    if (earlier.kind() == Kind::edge) return earlier.integer() == edge;
    return std::ranges::count(earlier.items(), edge, &Value::integer) > 0;
  });
}

bool Matcher::expand(std::size_t at) {
  const Hop& hop = plan_->hops[at];
  const std::int64_t from = node_in(hop.from);
  if (from == 0) return true;
  const TypeSet own_types = reader_->schema().tables[table_of_id(from)].members;
  for (const Way& way : hop.ways) {
    if ((way.from & own_types) == 0) continue;
    std::span<const Neighbor> steps = reader_->edges(way.table, from, way.is_outgoing);
    if (hop.is_to_known)
      steps = std::ranges::equal_range(steps, node_in(hop.to), {}, &Neighbor::node);
    for (const auto [node, edge] : steps) {
      if ((way.skips_loops && node == from) || !reader_->is_end_among(node, hop.to.members) ||
          is_used_earlier(hop, edge))
        continue;
      evaluator_->row[hop.edge.variable] = Edge{edge};
      if (!start_at(at, node)) return false;
    }
  }
  return true;
}

// The edges that a path may take from the node.
void Matcher::add_steps(const Hop& hop, std::int64_t node, std::vector<Neighbor>& steps) {
  const TypeSet own_types = reader_->schema().tables[table_of_id(node)].members;
  reader_->tick();
  for (const Way& way : hop.ways) {
    if ((way.from & own_types) == 0) continue;
    for (const Neighbor& step : reader_->edges(way.table, node, way.is_outgoing)) {
      if ((way.skips_loops && step.node == node) ||
          !reader_->is_end_among(step.node, ~TypeSet{0}) || is_used_earlier(hop, step.edge))
        continue;
      if (hop.edge.step != no_variable) evaluator_->row[hop.edge.step] = Edge{step.edge};
      if (hop.edge.step == no_variable || evaluator_->all_hold(hop.edge.step_conditions))
        steps.push_back(step);
    }
  }
}

bool Matcher::end_path(std::size_t at, std::int64_t node,
                       const std::function<std::vector<std::int64_t>()>& edges) {
  const Hop& hop = plan_->hops[at];
  if (!is_wanted_end(hop, node)) return true;
  if (hop.keeps_edges) {
    Row list;
    for (const std::int64_t edge : edges()) list.emplace_back(Edge{edge});
    if (!hop.goes_right) std::ranges::reverse(list);
    evaluator_->row[hop.edge.variable] = std::move(list);
  }
  return start_at(at, node);
}

// Depth first, with a stack of its own, as a chain may be longer than the machine's.
bool Matcher::follow_trails(std::size_t at) {
  const Hop& hop = plan_->hops[at];
  const std::int64_t start = node_in(hop.from);
  if (start == 0) return true;
  std::vector<std::int64_t> edges;
  const std::function<std::vector<std::int64_t>()> edges_so_far = [&] { return edges; };
  std::vector<Neighbor> waiting;
  std::vector<std::size_t> level_starts;  // In `waiting`, for each edge of the path and one more.
  for (std::int64_t node = start;;) {
    if (std::ssize(edges) >= hop.edge.shortest && !end_path(at, node, edges_so_far)) return false;
    level_starts.push_back(waiting.size());
    if (std::ssize(edges) < hop.edge.longest.value_or(INT64_MAX)) add_steps(hop, node, waiting);
    Neighbor next;
    do {
      while (!level_starts.empty() && level_starts.back() == waiting.size())
        level_starts.pop_back();
      if (level_starts.empty()) return true;
      edges.resize(level_starts.size() - 1);
      next = waiting.back();
      waiting.pop_back();
    } while (std::ranges::find(edges, next.edge) != edges.end());
    edges.push_back(next.edge);
    node = next.node;
  }
}

bool Matcher::search(std::size_t at) {
  const Hop& hop = plan_->hops[at];
  const std::int64_t start = node_in(hop.from);
  if (start == 0) return true;
  const bool wants_all = hop.method == Hop::Method::all_shortest;
  const auto known = searches_.find(at);
  const bool depends_on_row = !hop.apart.empty() || !hop.edge.step_conditions.empty();
  if (known == searches_.end() || known->second.start() != start || depends_on_row) {
    const BreadthFirstSearch::Options options{
        .longest = hop.edge.longest.value_or(INT64_MAX),
        .is_undirected = hop.edge.direction == Element::Direction::either,
        .keeps_all_paths = wants_all};
    searches_.insert_or_assign(
        at, BreadthFirstSearch(start, options,
                               [this, &hop](std::int64_t node, std::vector<Neighbor>& steps) {
                                 add_steps(hop, node, steps);
                               }));
  }
  BreadthFirstSearch& found = searches_.at(at);
  const auto end_at = [&](std::int64_t node) {
    if (!is_wanted_end(hop, node)) return true;
    if (node == start && hop.edge.shortest > 0) {
      // shortestPath() has none from a node to itself.
      BreadthFirstSearch::Edges cycle =
          hop.is_shortest ? BreadthFirstSearch::Edges() : found.cycle();
      return cycle.empty() || end_path(at, node, [&] { return cycle; });
    }
    if (!wants_all) return end_path(at, node, [&] { return found.path_to(node); });
    return found.for_each_path_to(node, [&](const BreadthFirstSearch::Edges& edges) {
      return end_path(at, node, [&] { return edges; });
    });
  };
  if (hop.is_to_known)
    return node_in(hop.to) == 0 || !found.reaches(node_in(hop.to)) || end_at(node_in(hop.to));
  // The start comes last, as only a whole search shows that no cycle leads back to it.
  for (std::size_t place = 1; const std::optional<std::int64_t> node = found.node_at(place);
       ++place) {
    if (!end_at(*node)) return false;
  }
  return end_at(start);
}

}  // namespace annals::graph
