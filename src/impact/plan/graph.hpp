// The import graph, as far as some files reach. Its nodes are the files, and then groups of them.
#pragma once

#include <functional>

#include "base/os/stop.hpp"
#include "impact/plan/cache.hpp"
#include "impact/plan/resolver.hpp"

namespace annals::impact {

class Graph {
 public:
  Graph(const Project& project, SummaryCache& cache);

  // Scans what `roots` reach and was not scanned before, on all cores.
  void explore(const std::vector<FileId>& roots, bool with_types, const Stop& stop);
  void add_edge(FileId from, Edge edge) { links_[from].edges.push_back(edge); }

  [[nodiscard]] std::size_t size() const { return links_.size(); }
  [[nodiscard]] const Links& operator[](FileId node) const { return links_[node]; }
  [[nodiscard]] const Resolver& resolver() const { return resolver_; }
  [[nodiscard]] std::string name_of(FileId node) const;

  // For each node that was reached, the one that it was first reached from; a start has itself.
  static constexpr FileId unreached = UINT32_MAX;
  using Trail = std::vector<FileId>;
  using EdgeFilter = std::function<bool(EdgeKind)>;
  // Both are breadth first, so that a trail is a shortest one.
  [[nodiscard]] Trail reached_from(const std::vector<FileId>& starts,
                                   const EdgeFilter& follows) const;
  // Call it once nothing more is explored or added.
  [[nodiscard]] Trail reaching(const std::vector<FileId>& ends, const EdgeFilter& follows);
  [[nodiscard]] Trail reaching(const std::vector<FileId>& ends, bool with_types) {
    return reaching(ends,
                    [with_types](EdgeKind kind) { return with_types || kind != EdgeKind::type; });
  }
  // From `node` back to its start.
  [[nodiscard]] static std::vector<FileId> chain(const Trail& trail, FileId node);
  [[nodiscard]] std::vector<std::string> names_of(const std::vector<FileId>& nodes) const;

 private:
  [[nodiscard]] Links read_links(FileId node) const;

  const Tree* tree_;
  const Project* project_;
  Resolver resolver_;
  SummaryCache* cache_;
  std::vector<Links> links_;
  std::vector<Links> backwards_;
  std::vector<bool> is_explored_;
};

}  // namespace annals::impact
