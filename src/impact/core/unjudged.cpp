#include "impact/core/unjudged.hpp"

#include <set>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/file_kinds.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

bool is_python_source(std::string_view path) { return is_python(path) || path.ends_with(".pyi"); }

// Which project each file belongs to, and which projects have tests.
class TestedProjects {
 public:
  TestedProjects(const Tree& tree, const std::vector<FileId>& tests) {
    for (FileId file = 0; file < tree.paths().size(); ++file) {
      const std::string& path = tree.paths()[file];
      if (is_foreign_manifest(path)) foreign_.insert(folder_of(path));
      if (!tree.is_deleted(file) &&
          is_among(file_name(path), {"package.json", "pyproject.toml", "setup.py", "setup.cfg"}))
        manifests_.insert(folder_of(path));
    }
    for (const FileId test : tests) {
      const std::string& path = tree.paths()[test];
      auto& tested = is_python(path) ? with_python_tests_ : with_script_tests_;
      // A workspace's tests are those of its packages. A top without a manifest is no workspace.
      tested.insert(project_of(path));
      std::ignore = any_folder_above(path, [&](std::string_view folder) {
        if (manifests_.contains(folder)) tested.insert(folder);
        return false;
      });
    }
  }

  [[nodiscard]] bool has_tests_for(std::string_view path) const {
    const std::string_view project = project_of(path);
    if (is_python_source(path)) return with_python_tests_.contains(project);
    if (is_source(path)) return with_script_tests_.contains(project);
    return with_python_tests_.contains(project) || with_script_tests_.contains(project);
  }

  // Whether a manifest of another language is at least as near as one that Annals knows.
  [[nodiscard]] bool is_in_foreign_project(std::string_view path) const {
    const std::string_view project = project_of(path);
    return any_folder_above(path, [&](std::string_view folder) {
      return folder.size() >= project.size() && foreign_.contains(folder);
    });
  }

 private:
  [[nodiscard]] std::string_view project_of(std::string_view path) const {
    std::string_view folder = folder_of(path);
    while (!folder.empty() && !manifests_.contains(folder)) folder = folder_of(folder);
    return folder;
  }

  std::set<std::string_view> manifests_;
  std::set<std::string_view> foreign_;
  std::set<std::string_view> with_script_tests_;
  std::set<std::string_view> with_python_tests_;
};

bool can_be_judged(const Tree& tree, FileId file, bool is_reached, const TestedProjects& projects) {
  const std::string& path = tree.paths()[file];
  // A test that reads a folder, or imports a package's build output, does not compile what is in
  // it.
  if (is_foreign(path))
    return is_fixture(path) &&
           (is_reached || (projects.has_tests_for(path) && !projects.is_in_foreign_project(path)));
  if (is_reached || needs_no_test(tree, file)) return true;
  // No test can reach what is gone, but those that still need it are selected, and fail.
  if (is_source(path))
    return (tree.is_deleted(file) || is_fixture(path)) && projects.has_tests_for(path);
  if (config_kind_of(path) != ConfigKind::none) return projects.has_tests_for(path);
  return (is_data(path) || is_fixture(path)) && projects.has_tests_for(path) &&
         !projects.is_in_foreign_project(path);
}

}  // namespace

std::vector<std::string> unjudged_among(const std::vector<FileId>& changed, const Project& project,
                                        const TestReach& reach) {
  std::vector<std::string> unjudged;
  std::optional<TestedProjects> projects;  // Most changes are reached, and need no survey.
  for (const FileId file : changed) {
    const std::string& path = project.tree().paths()[file];
    if (reach.is_input[file]) continue;
    if (reach.is_reached[file] && !is_foreign(path)) continue;
    if (!projects) projects.emplace(project.tree(), reach.runnable);
    if (!can_be_judged(project.tree(), file, reach.is_reached[file], *projects))
      unjudged.push_back(path);
  }
  return unjudged;
}

}  // namespace annals::impact
