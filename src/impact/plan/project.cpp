#include "impact/plan/project.hpp"

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "impact/core/glob.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {

bool Part::has_runner() const {
  return std::ranges::any_of(tests, [](const Test& test) { return test.suite.runner != nullptr; });
}

std::string project_folder(const std::string& top, const std::string& folder) {
  for (std::string above = folder; above.size() > top.size(); above = parent_folder(above)) {
    bool is_project = false;
    list_folder(above, [&](const FolderEntry& entry) {
      is_project = is_project || entry.name == "annals.toml" ||
                   std::ranges::any_of(languages(), [&](const Language* language) {
                     return language->is_manifest(entry.name);
                   });
    });
    if (is_project) return joined("", above.substr(top.size()));
  }
  return {};
}

Project::Project(const Tree& tree, std::string folder, const ImpactSettings& settings,
                 bool asks_runners)
    : tree_(&tree), folder_(std::move(folder)), node_count_(tree.paths().size()) {
  // The user's own command is for compiled code too, and may know better how to test it.
  bool has_own_command = !settings.command.empty() || !settings.runner.empty();
  for (const Language* language : languages()) {
    if (language->is_compiled() && has_own_command) continue;
    const auto first_group = static_cast<FileId>(node_count_);
    Part& part = parts_.emplace_back(language,
                                     language->open({.tree = &tree,
                                                     .folder = folder_,
                                                     .first_group = first_group,
                                                     .asks_runners = asks_runners}),
                                     first_group);
    node_count_ += part.codebase->layout().groups.size();
    part.faults = part.codebase->layout().faults;
    find_tests(part, settings);
    if (!part.tests.empty() && settings.command.empty()) has_own_command = false;
    const Suite declared = part.codebase->declared_suite();
    if (part.tests.empty() && declared.runner != nullptr)
      part.faults.push_back({{declared.config, 0, "no test of its runner was found"}, folder_});
  }
}

const Part* Project::part_of(const Language* language) const {
  const auto found = std::ranges::find(parts_, language, &Part::language);
  return found != parts_.end() ? &*found : nullptr;
}

const Part& Project::part_of_group(FileId node) const {
  return *std::ranges::find_if(parts_ | std::views::reverse,
                               [&](const Part& part) { return part.first_group <= node; });
}

std::vector<Pattern> Project::compiled(const std::vector<std::string>& globs) const {
  std::vector<Pattern> patterns;
  patterns.reserve(globs.size());
  for (const std::string& glob : globs) {
    try {
      patterns.push_back(compile_glob(with_contents(joined(escaped_for_glob(folder_), glob))));
    } catch (const Error&) {
      throw Error(ErrorCode::bad_input,
                  "the impact settings have a pattern that is not valid: " + glob,
                  "its brackets must pair");
    }
  }
  return patterns;
}

void Project::find_tests(Part& part, const ImpactSettings& settings) const {
  const bool are_named = !settings.tests.empty() && !part.language->is_compiled();
  const std::vector<Pattern> named = compiled(settings.tests);
  const std::vector<Pattern> excluded = compiled(settings.exclude);
  for (FileId file = 0; file < tree_->paths().size(); ++file) {
    const std::string& path = tree_->paths()[file];
    if (tree_->is_deleted(file) || (are_named && !matches_any(named, path))) continue;
    std::optional<Test> test = part.codebase->as_test(file, are_named);
    if (!test || matches_any(excluded, path)) continue;
    // A runner's settings may name tests outside its own folder.
    if (is_under(path, folder_) || are_named || is_under(test->suite.folder, folder_))
      part.tests.push_back(std::move(*test));
  }
}

}  // namespace annals::impact
