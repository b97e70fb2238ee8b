#include "impact/plan/unjudged.hpp"

#include <set>

#include "impact/core/file_kinds.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

// Which project each file belongs to, and in which languages that project has tests.
class TestedProjects {
 public:
  TestedProjects(const Project& project, const std::vector<FileId>& runnable) {
    const Tree& tree = project.tree();
    for (FileId file = 0; file < tree.paths().size(); ++file) {
      const std::string& path = tree.paths()[file];
      const bool is_known = std::ranges::any_of(project.parts(), [&](const Part& part) {
        return part.language->is_manifest(path) &&
               (!part.language->is_compiled() || part.has_runner());
      });
      if (is_known && !tree.is_deleted(file)) manifests_.insert(folder_of(path));
      const Part* part = project.part_of(language_of_configuration(path));
      if (is_foreign_manifest(path) && (part == nullptr || !part->has_runner()))
        foreign_.insert(folder_of(path));
    }
    for (const Part& part : project.parts()) {
      for (const Test& test : part.tests) {
        if (std::ranges::binary_search(runnable, test.file))
          add_test(tree.paths()[test.file], part.language);
      }
    }
  }

  // In any language, if `language` is null.
  [[nodiscard]] bool has_tests_for(std::string_view path, const Language* language) const {
    const auto found = tested_.find(project_of(path));
    return found != tested_.end() && (language == nullptr || found->second.contains(language));
  }

  // Whether a manifest with no known tests is at least as near as one that Annals can test.
  [[nodiscard]] bool is_in_foreign_project(std::string_view path) const {
    const std::string_view project = project_of(path);
    return any_folder_above(path, [&](std::string_view folder) {
      return folder.size() >= project.size() && foreign_.contains(folder);
    });
  }

 private:
  // A workspace's tests are those of its packages. A top without a manifest is no workspace.
  void add_test(std::string_view path, const Language* language) {
    tested_[project_of(path)].insert(language);
    any_folder_above(path, [&](std::string_view folder) {
      if (manifests_.contains(folder)) tested_[folder].insert(language);
      return false;
    });
  }

  [[nodiscard]] std::string_view project_of(std::string_view path) const {
    std::string_view folder = folder_of(path);
    while (!folder.empty() && !manifests_.contains(folder)) folder = folder_of(folder);
    return folder;
  }

  std::set<std::string_view> manifests_;
  std::set<std::string_view> foreign_;
  std::map<std::string_view, std::set<const Language*>> tested_;
};

// What the runnable tests refer to, and their runners load.
struct TestReach {
  std::vector<bool> by_any;
  std::vector<bool> by_compiler;  // Or declared as an input, which is the user's word for it.
};

void add_reach(Selector& selector, const Part& part, const std::vector<FileId>& runnable,
               TestReach& reach) {
  std::vector<FileId> tests;
  for (const Test& test : part.tests) {
    if (!std::ranges::binary_search(runnable, test.file)) continue;
    tests.push_back(test.file);
    if (const std::vector<FileId>* inputs = selector.inputs_of(test)) {
      for (const FileId input : *inputs) reach.by_compiler[input] = true;
    }
  }
  if (tests.empty()) return;
  std::vector<const ConfigUse*> uses;
  for (const ConfigUse& use : part.codebase->layout().configuration) {
    const bool is_loaded = use.runs_with_tests || use.is_setup || part.language->is_compiled();
    if (is_loaded && selector.is_near(use.scope)) uses.push_back(&use);
  }
  const Graph::Trail tested = selector.used_by(tests);
  const Graph::Trail loaded = selector.loaded_by(uses);
  const std::vector<std::string>& paths = selector.project().tree().paths();
  for (FileId file = 0; file < paths.size(); ++file) {
    if (tested[file] == Graph::unreached && loaded[file] == Graph::unreached) continue;
    reach.by_any[file] = true;
    // The file may be in another language: Go builds the C files of its packages.
    if (part.language->is_compiled()) reach.by_compiler[file] = true;
  }
}

bool can_be_judged(const Tree& tree, FileId file, bool is_reached, const TestedProjects& projects) {
  const std::string& path = tree.paths()[file];
  const Language* language = language_of_source(path);
  const bool is_in_tested_project =
      projects.has_tests_for(path, nullptr) && !projects.is_in_foreign_project(path);
  // No test can reach what is gone, but those that still need it are selected, and fail.
  if (language != nullptr && tree.is_deleted(file) && projects.has_tests_for(path, language))
    return true;
  // To read a folder, or to import a package's build output, does not compile what is in it.
  if (is_foreign(path)) return is_fixture(path) && (is_reached || is_in_tested_project);
  if (is_reached || needs_no_test(tree, file)) return true;
  if (language != nullptr) return is_fixture(path) && projects.has_tests_for(path, language);
  if (is_configuration(path)) return projects.has_tests_for(path, nullptr);
  return (is_data(path) || is_fixture(path)) && is_in_tested_project;
}

}  // namespace

std::vector<std::string> unjudged_among(const std::vector<FileId>& changed, Selector& selector,
                                        const std::vector<FileId>& runnable,
                                        const std::vector<FileId>& observed) {
  const Project& project = selector.project();
  const std::vector<bool> none(project.tree().paths().size());
  TestReach reach{none, none};
  for (const Part& part : project.parts()) add_reach(selector, part, runnable, reach);
  for (const FileId file : observed) reach.by_any[file] = true;
  std::vector<std::string> unjudged;
  std::optional<TestedProjects> projects;  // Most changes are reached, and need no survey.
  for (const FileId file : changed) {
    const std::string& path = project.tree().paths()[file];
    if (reach.by_compiler[file] || (reach.by_any[file] && !is_foreign(path))) continue;
    if (!projects) projects.emplace(project, runnable);
    if (!can_be_judged(project.tree(), file, reach.by_any[file], *projects))
      unjudged.push_back(path);
  }
  return unjudged;
}

}  // namespace annals::impact
