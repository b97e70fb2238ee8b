#include "graph/exec/path_search.hpp"

#include <algorithm>

namespace annals::graph {

BreadthFirstSearch::BreadthFirstSearch(std::int64_t start, Options options, Steps steps)
    : options_(options), steps_(std::move(steps)), visits_{{start}}, places_{{start, 0}} {}

// With a direction, an edge to the start closes a cycle. Without one, so does any edge between two
// branches, as the way back is then along the other.
void BreadthFirstSearch::note_cycle(Arrival arrival, std::size_t to) {
  const Visit& near = visits_[arrival.from];
  const Visit& far = visits_[to];
  const bool is_in_tree = arrival.edge == near.first.edge || arrival.edge == far.first.edge;
  const bool closes =
      options_.is_undirected ? !is_in_tree && (near.branch != far.branch || to == 0) : to == 0;
  const std::int64_t length = near.depth + far.depth + 1;
  if (!closes || length > options_.longest || (cycle_length_ != 0 && length >= cycle_length_))
    return;
  closing_ = arrival;
  closed_at_ = to;
  cycle_length_ = length;
}

bool BreadthFirstSearch::advance() {
  if (expanded_ == visits_.size() || visits_[expanded_].depth >= options_.longest) return false;
  const std::size_t from = expanded_++;
  const std::int64_t depth = visits_[from].depth + 1;
  next_.clear();
  steps_(visits_[from].node, next_);
  for (const auto& [node, edge] : next_) {
    const auto [entry, is_new] = places_.try_emplace(node, visits_.size());
    if (is_new) {
      const std::int64_t branch = from == 0 ? edge : visits_[from].branch;
      visits_.push_back({.node = node, .depth = depth, .first = {from, edge}, .branch = branch});
      continue;
    }
    if (options_.keeps_all_paths && visits_[entry->second].depth == depth)
      visits_[entry->second].others.push_back({from, edge});
    note_cycle({from, edge}, entry->second);
  }
  return true;
}

std::optional<std::int64_t> BreadthFirstSearch::node_at(std::size_t place) {
  while (place >= visits_.size()) {
    if (!advance()) return std::nullopt;
  }
  return visits_[place].node;
}

bool BreadthFirstSearch::reaches(std::int64_t node) {
  while (!places_.contains(node)) {
    if (!advance()) return false;
  }
  return true;
}

BreadthFirstSearch::Edges BreadthFirstSearch::path_to(std::int64_t node) const {
  Edges edges;
  for (std::size_t place = places_.at(node); place != 0; place = visits_[place].first.from)
    edges.push_back(visits_[place].first.edge);
  std::ranges::reverse(edges);
  return edges;
}

bool BreadthFirstSearch::for_each_path_to(std::int64_t node,
                                          const std::function<bool(const Edges&)>& visit) {
  const std::size_t last = places_.at(node);
  const std::int64_t length = visits_[last].depth;
  while (expanded_ < visits_.size() && visits_[expanded_].depth < length) advance();
  // Backwards, each visit on the way, with how many of its arrivals have been tried.
  std::vector<std::pair<std::size_t, std::size_t>> way{{last, 0}};
  Edges edges(static_cast<std::size_t>(length));
  while (!way.empty()) {
    const auto [place, tried] = way.back();
    if (place == 0 && !visit(edges)) return false;
    if (place == 0 || tried > visits_[place].others.size()) {
      way.pop_back();
      continue;
    }
    const Arrival arrival = tried == 0 ? visits_[place].first : visits_[place].others[tried - 1];
    ++way.back().second;
    edges[edges.size() - way.size()] = arrival.edge;
    way.emplace_back(arrival.from, 0);
  }
  return true;
}

BreadthFirstSearch::Edges BreadthFirstSearch::cycle() {
  // A later node closes only a cycle that is longer than its depth.
  const auto may_improve = [&] {
    return cycle_length_ == 0 ||
           (expanded_ < visits_.size() && visits_[expanded_].depth + 1 < cycle_length_);
  };
  while (may_improve() && advance()) {
  }
  if (cycle_length_ == 0) return {};
  Edges edges = path_to(visits_[closing_.from].node);
  edges.push_back(closing_.edge);
  const Edges back = path_to(visits_[closed_at_].node);
  edges.insert(edges.end(), back.rbegin(), back.rend());
  return edges;
}

}  // namespace annals::graph
