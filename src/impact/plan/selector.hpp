// The static selection: which tests some files can reach, by what the source says.
#pragma once

#include "impact/plan/graph.hpp"
#include "impact/plan/reason.hpp"

namespace annals::impact {

struct Change {
  FileId file = 0;
  // A record shows what uses it, so no warning hides it, and it needs no accounting for.
  bool is_observed = false;
  // It is configuration, but differs only in what no test depends on, such as a linter's table.
  bool is_cosmetic = false;
};

struct Selection {
  bool is_all = false;
  std::vector<Reason> reasons;
  std::vector<std::string> untested;  // Changed source that no test reaches.
};

class Selector {
 public:
  // Scans all that the tests, the configuration and `roots` reach.
  Selector(const Project& project, const ImpactSettings& settings, bool follows_types,
           std::vector<FileId> roots, SummaryCache& cache, const Stop& stop);

  [[nodiscard]] Selection select(const std::vector<Change>& changes);

  [[nodiscard]] const Project& project() const { return *project_; }
  [[nodiscard]] Graph& graph() { return graph_; }
  [[nodiscard]] bool follows_types(const Test& test) const {
    return follows_types_ || test.follows_types;
  }
  [[nodiscard]] bool has_types() const { return has_types_; }
  // With the runner that it imports, if that differs from what the settings say.
  [[nodiscard]] Suite suite_of(const Part& part, const Test& test) const;
  [[nodiscard]] bool drives_browser(const Test& test) const;
  // Those that impact.inputs declares for the test. Null if it has no such entry.
  [[nodiscard]] const std::vector<FileId>* inputs_of(const Test& test) const;
  // What `uses` load. It is a trail from them.
  [[nodiscard]] Graph::Trail loaded_by(const std::vector<const ConfigUse*>& uses) const;
  // Likewise for what these tests surely use, and not only mention.
  [[nodiscard]] Graph::Trail used_by(const std::vector<FileId>& tests) const;
  // Whether the scope holds the project, or lies in it.
  [[nodiscard]] bool is_near(const std::string& scope) const;

 private:
  void declare_inputs(const std::vector<Pattern>& tests, const std::vector<Pattern>& files);
  [[nodiscard]] const Runner* browser_runner_of(const Test& test) const;

  const Project* project_;
  Graph graph_;
  bool follows_types_;
  bool has_types_ = false;
  std::map<FileId, std::vector<FileId>> inputs_;  // By test.
  Graph::Trail to_browser_;
};

// The edges that a file of configuration follows: settings name much that they never load.
[[nodiscard]] Graph::EdgeFilter edges_followed_by(bool is_setup);

}  // namespace annals::impact
