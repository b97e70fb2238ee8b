// The import graph, as far as some files reach. Its nodes are the files, and then the packages.
#pragma once

#include <functional>

#include "base/os/stop.hpp"
#include "impact/core/cache.hpp"
#include "impact/core/resolver.hpp"

namespace annals::impact {

class Graph {
 public:
  Graph(const Tree& tree, const Packages& packages, const Resolver& resolver, SummaryCache& cache);

  // Scans what `roots` reach and was not scanned before, on all cores.
  void explore(const std::vector<FileId>& roots, bool with_types, const Stop& stop);
  void add_edge(FileId from, Edge edge) { links_[from].edges.push_back(edge); }

  [[nodiscard]] std::size_t size() const { return links_.size(); }
  [[nodiscard]] const Links& operator[](FileId node) const { return links_[node]; }
  [[nodiscard]] std::string name_of(FileId node) const;

  // For each node that was reached, the one that it was first reached from; a start has itself.
  static constexpr FileId unreached = UINT32_MAX;
  using Trail = std::vector<FileId>;
  using EdgeFilter = std::function<bool(EdgeKind)>;
  // Both are breadth first, so that a trail is a shortest one.
  [[nodiscard]] Trail reached_from(const std::vector<FileId>& starts,
                                   const EdgeFilter& follows) const;
  // Call it once nothing more is explored or added.
  [[nodiscard]] Trail reaching(const std::vector<FileId>& ends, bool with_types);
  // From `node` back to its start.
  [[nodiscard]] static std::vector<FileId> chain(const Trail& trail, FileId node);

 private:
  [[nodiscard]] Links read_links(FileId node) const;

  const Tree* tree_;
  const Packages* packages_;
  const Resolver* resolver_;
  SummaryCache* cache_;
  std::vector<Links> links_;
  std::vector<Links> backwards_;
  std::vector<bool> is_explored_;
};

}  // namespace annals::impact
