#include "impact/plan/selector.hpp"

#include "impact/core/glob.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {

Graph::EdgeFilter edges_followed_by(bool is_setup) {
  return [is_setup](EdgeKind kind) {
    return kind == EdgeKind::import || kind == EdgeKind::read ||
           (is_setup && kind != EdgeKind::type);
  };
}

Selector::Selector(const Project& project, const ImpactSettings& settings, bool follows_types,
                   std::vector<FileId> roots, SummaryCache& cache, const Stop& stop)
    : project_(&project), graph_(project, cache), follows_types_(follows_types) {
  for (const auto& [tests, files] : settings.inputs)
    declare_inputs(project.compiled({tests}), project.compiled(files));
  std::vector<std::pair<FileId, FileId>> implied;
  for (const Part& part : project.parts()) {
    for (const Test& test : part.tests) {
      has_types_ = has_types_ || this->follows_types(test);
      roots.push_back(test.file);
      for (const FileId loaded : test.loads) implied.emplace_back(test.file, loaded);
    }
    for (const ConfigUse& use : part.codebase->layout().configuration) roots.push_back(use.file);
  }
  for (const auto& [test, inputs] : inputs_) {
    for (const FileId input : inputs) implied.emplace_back(test, input);
  }
  for (const auto& [test, file] : implied) roots.push_back(file);
  graph_.explore(roots, has_types_, stop);
  for (const auto& [test, file] : implied) graph_.add_edge(test, {file});

  std::vector<FileId> browser_files;
  for (FileId node = 0; node < graph_.size(); ++node) {
    const Runner* runner = graph_[node].imported_runner;
    if (runner != nullptr && runner->drives_browser()) browser_files.push_back(node);
  }
  const Graph::EdgeFilter imports = [](EdgeKind kind) { return kind == EdgeKind::import; };
  to_browser_ = graph_.reaching(browser_files, imports);
}

void Selector::declare_inputs(const std::vector<Pattern>& tests,
                              const std::vector<Pattern>& files) {
  const std::vector<std::string>& paths = project_->tree().paths();
  std::vector<FileId> inputs;
  for (FileId file = 0; file < paths.size(); ++file) {
    if (matches_any(files, paths[file])) inputs.push_back(file);
  }
  for (const Part& part : project_->parts()) {
    for (const Test& test : part.tests) {
      if (!matches_any(tests, paths[test.file])) continue;
      std::vector<FileId>& own = inputs_[test.file];
      own.insert(own.end(), inputs.begin(), inputs.end());
    }
  }
}

const std::vector<FileId>* Selector::inputs_of(const Test& test) const {
  const auto found = inputs_.find(test.file);
  return found != inputs_.end() ? &found->second : nullptr;
}

// Such a runner is often imported through a helper.
const Runner* Selector::browser_runner_of(const Test& test) const {
  if (to_browser_[test.file] != Graph::unreached)
    return graph_[Graph::chain(to_browser_, test.file).back()].imported_runner;
  const Runner* own = test.suite.runner;
  const bool keeps_own = own != nullptr && graph_[test.file].imported_runner == nullptr;
  return keeps_own && own->drives_browser() ? own : nullptr;
}

bool Selector::drives_browser(const Test& test) const { return browser_runner_of(test) != nullptr; }

Suite Selector::suite_of(const Part& part, const Test& test) const {
  const Runner* imported = browser_runner_of(test);
  if (imported == nullptr) imported = graph_[test.file].imported_runner;
  return imported != nullptr ? part.codebase->suite_with(test, *imported) : test.suite;
}

Graph::Trail Selector::loaded_by(const std::vector<const ConfigUse*>& uses) const {
  std::vector<FileId> settings;
  std::vector<FileId> setup;
  for (const ConfigUse* use : uses) (use->is_setup ? setup : settings).push_back(use->file);
  Graph::Trail trail = graph_.reached_from(settings, edges_followed_by(false));
  const Graph::Trail from_setup = graph_.reached_from(setup, edges_followed_by(true));
  for (std::size_t node = 0; node < trail.size(); ++node) {
    if (trail[node] == Graph::unreached) trail[node] = from_setup[node];
  }
  return trail;
}

Graph::Trail Selector::used_by(const std::vector<FileId>& tests) const {
  // An import of types alone is gone before the test runs.
  return graph_.reached_from(tests, [&](EdgeKind kind) {
    return kind != EdgeKind::mention && (kind != EdgeKind::type || has_types_);
  });
}

bool Selector::is_near(const std::string& scope) const {
  return are_nested(scope, project_->folder());
}

}  // namespace annals::impact
