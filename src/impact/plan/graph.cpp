#include "impact/plan/graph.hpp"

#include <algorithm>
#include <condition_variable>

#include "base/error.hpp"
#include "base/os/parallel.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

constexpr std::size_t files_a_turn = 16;

Graph::Trail walk(const std::vector<Links>& links, std::vector<FileId> queue,
                  const Graph::EdgeFilter& follows) {
  Graph::Trail trail(links.size(), Graph::unreached);
  for (const FileId start : queue) trail[start] = start;
  for (std::size_t at = 0; at < queue.size(); ++at) {
    for (const Edge& edge : links[queue[at]].edges) {
      if (trail[edge.to] != Graph::unreached || !follows(edge.kind)) continue;
      trail[edge.to] = queue[at];
      queue.push_back(edge.to);
    }
  }
  return trail;
}

}  // namespace

Graph::Graph(const Project& project, SummaryCache& cache)
    : tree_(&project.tree()),
      project_(&project),
      resolver_(project),
      cache_(&cache),
      links_(project.node_count()),
      is_explored_(links_.size()) {}

std::string Graph::name_of(FileId node) const {
  if (node < tree_->paths().size()) return tree_->paths()[node];
  const Part& part = project_->part_of_group(node);
  return part.codebase->layout().groups[node - part.first_group];
}

std::vector<std::string> Graph::names_of(const std::vector<FileId>& nodes) const {
  std::vector<std::string> names;
  names.reserve(nodes.size());
  for (const FileId node : nodes) names.push_back(name_of(node));
  return names;
}

Links Graph::read_links(FileId node) const {
  if (node >= tree_->paths().size()) {
    const Part& part = project_->part_of_group(node);
    return {.edges = part.codebase->members_of(node - part.first_group)};
  }
  const std::string& path = tree_->paths()[node];
  // A link's imports are those of its target.
  if (language_scanning(path) == nullptr || tree_->is_deleted(node) ||
      tree_->followed(path) != path)
    return resolver_.links_of(node, {});
  const std::optional<std::string> content = tree_->read(node);
  if (content) return resolver_.links_of(node, cache_->summary_of(path, *content));
  return resolver_.links_of(node, {{Link::hidden_file, "it cannot be read, or is over 32 MiB"}});
}

void Graph::explore(const std::vector<FileId>& roots, bool with_types, const Stop& stop) {
  std::vector<FileId> waiting;
  const auto find = [&](FileId node) {
    if (!is_explored_[node]) waiting.push_back(node);
    is_explored_[node] = true;
  };
  const auto follow_edges = [&](FileId node) {
    for (const Edge& edge : links_[node].edges) {
      if (with_types || edge.kind != EdgeKind::type) find(edge.to);
    }
  };
  std::ranges::for_each(roots, find);
  std::mutex mutex;
  std::condition_variable changed;
  std::size_t busy = 0;
  const auto take_turn = [&](std::unique_lock<std::mutex>& lock) {
    // At most half, so that the other threads have work too.
    const std::size_t count = std::min(files_a_turn, (waiting.size() + 1) / 2);
    const std::vector<FileId> turn(waiting.end() - static_cast<std::ptrdiff_t>(count),
                                   waiting.end());
    waiting.resize(waiting.size() - count);
    ++busy;
    lock.unlock();
    for (const FileId node : turn) {
      try {
        links_[node] = read_links(node);
      } catch (const std::exception& error) {
        links_[node].warnings.push_back({Link::hidden_file, error.what()});
      }
    }
    lock.lock();
    --busy;
    std::ranges::for_each(turn, follow_edges);
    changed.notify_all();
  };
  if (waiting.empty()) return;
  run_on_threads(core_count(), [&](std::size_t /*thread*/) {
    for (std::unique_lock lock(mutex);; take_turn(lock)) {
      changed.wait(lock, [&] { return !waiting.empty() || busy == 0; });
      if (waiting.empty() || stop.requested()) return;
    }
  });
  if (!waiting.empty())
    throw Error(ErrorCode::busy, "the plan was stopped before its end",
                "allow it more time, or run all tests");
}

Graph::Trail Graph::reached_from(const std::vector<FileId>& starts,
                                 const EdgeFilter& follows) const {
  return walk(links_, starts, follows);
}

Graph::Trail Graph::reaching(const std::vector<FileId>& ends, const EdgeFilter& follows) {
  if (backwards_.empty()) {
    backwards_.resize(links_.size());
    for (FileId node = 0; node < links_.size(); ++node) {
      for (const Edge& edge : links_[node].edges)
        backwards_[edge.to].edges.push_back({node, edge.kind});
    }
  }
  return walk(backwards_, ends, follows);
}

std::vector<FileId> Graph::chain(const Trail& trail, FileId node) {
  std::vector<FileId> nodes{node};
  while (trail[nodes.back()] != nodes.back()) nodes.push_back(trail[nodes.back()]);
  return nodes;
}

}  // namespace annals::impact
