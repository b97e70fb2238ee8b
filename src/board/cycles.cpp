#include "board/cycles.hpp"

#include <unordered_set>

namespace annals::board {
namespace {

// Depth-first postorder. The stack is explicit, as a chain of tasks may be too long for recursion.
std::vector<TaskId> in_postorder(const TaskGraph& graph) {
  std::vector<TaskId> order;
  std::unordered_set<TaskId> seen;
  std::vector<std::pair<TaskId, std::size_t>> path;  // With the number of edges followed.
  for (const auto& start : graph) {
    if (seen.insert(start.first).second) path.emplace_back(start.first, 0);
    while (!path.empty()) {
      auto& [task, followed] = path.back();
      const auto edges = graph.find(task);
      if (edges == graph.end() || followed == edges->second.size()) {
        order.push_back(task);
        path.pop_back();
      } else if (const TaskId next = edges->second[followed++]; seen.insert(next).second) {
        path.emplace_back(next, 0);
      }
    }
  }
  return order;
}

}  // namespace

// Kosaraju's algorithm.
Cycles::Cycles(const TaskGraph& graph) {
  TaskGraph reversed;
  for (const auto& [from, targets] : graph) {
    for (const TaskId to : targets) reversed[to].push_back(from);
  }
  for (std::vector<TaskId> order = in_postorder(graph); !order.empty(); order.pop_back()) {
    const TaskId root = order.back();
    for (std::vector<TaskId> waiting{root}; !waiting.empty();) {
      const TaskId task = waiting.back();
      waiting.pop_back();
      if (!components_.emplace(task, root).second) continue;
      const std::vector<TaskId>& sources = reversed[task];
      waiting.insert(waiting.end(), sources.begin(), sources.end());
    }
  }
}

}  // namespace annals::board
