// Finds all cycles of a graph of tasks at once, in time that is linear in its size.
#pragma once

#include <unordered_map>
#include <vector>

#include "board/records.hpp"

namespace annals::board {

using TaskGraph = std::unordered_map<TaskId, std::vector<TaskId>>;

class Cycles {
 public:
  explicit Cycles(const TaskGraph& graph);

  // Whether this edge, which must be in the graph, lies on a cycle.
  [[nodiscard]] bool include(TaskId from, TaskId to) const {
    return components_.at(from) == components_.at(to);
  }

 private:
  std::unordered_map<TaskId, TaskId> components_;  // Strongly connected; each by one of its tasks.
};

}  // namespace annals::board
