// The shortest paths from one node, found only as far as they are asked for.
#pragma once

#include <functional>
#include <unordered_map>

#include "graph/storage/source.hpp"

namespace annals::graph {

class BreadthFirstSearch {
 public:
  using Steps = std::function<void(std::int64_t node, std::vector<Neighbor>& steps)>;
  using Edges = std::vector<std::int64_t>;

  struct Options {
    std::int64_t longest = INT64_MAX;
    bool is_undirected = false;
    bool keeps_all_paths = false;
  };

  BreadthFirstSearch(std::int64_t start, Options options, Steps steps);

  [[nodiscard]] std::int64_t start() const { return visits_.front().node; }
  // The Nth node that is reached, where the start is the 0th. Nothing past the last.
  [[nodiscard]] std::optional<std::int64_t> node_at(std::size_t place);
  [[nodiscard]] bool reaches(std::int64_t node);
  // For a node that was reached.
  [[nodiscard]] Edges path_to(std::int64_t node) const;
  // Likewise, until `visit` returns false. Returns whether it never did.
  bool for_each_path_to(std::int64_t node, const std::function<bool(const Edges&)>& visit);
  // The shortest way back to the start that uses no edge twice. Empty if there is none.
  [[nodiscard]] Edges cycle();

 private:
  struct Arrival {
    std::size_t from = 0;  // A place in `visits_`.
    std::int64_t edge = 0;
  };
  struct Visit {
    std::int64_t node = 0;
    std::int64_t depth = 0;
    Arrival first;
    std::int64_t branch = 0;  // The first edge on the way to it.
    std::vector<Arrival> others;
  };

  // From one more node. Returns false if there is none left.
  bool advance();
  void note_cycle(Arrival arrival, std::size_t to);

  Options options_;
  Steps steps_;
  std::vector<Visit> visits_;
  std::unordered_map<std::int64_t, std::size_t> places_;
  std::size_t expanded_ = 0;
  std::vector<Neighbor> next_;
  // The best cycle so far: an edge from one visit to another, and its length.
  Arrival closing_;
  std::size_t closed_at_ = 0;
  std::int64_t cycle_length_ = 0;
};

}  // namespace annals::graph
