// A project's tests and configuration, as its files and settings tell them.
#pragma once

#include <memory>

#include "base/config.hpp"
#include "impact/core/resolver.hpp"

namespace annals::impact {

struct Test {
  FileId file = 0;
  const Suite* suite = nullptr;  // Null if no runner's settings name it.
};

class Project {
 public:
  // `folder` is from the top. With `asks_runners`, the project's own code is run.
  Project(const Tree& tree, std::string folder, const ImpactSettings& settings, bool asks_runners);
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;
  ~Project() = default;

  [[nodiscard]] const Tree& tree() const { return *tree_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] const Packages& packages() const { return packages_; }
  [[nodiscard]] const Resolver& resolver() const { return *resolver_; }
  [[nodiscard]] const std::vector<Test>& tests() const { return tests_; }
  [[nodiscard]] const std::vector<ConfigUse>& configuration() const { return configuration_; }
  // Each with the folder whose tests it puts in doubt.
  [[nodiscard]] const std::vector<std::pair<Warning, std::string>>& faults() const {
    return faults_;
  }
  // Those that put no test in doubt.
  [[nodiscard]] const std::vector<Warning>& remarks() const { return remarks_; }

  // Patterns from annals.toml, which are from the project's folder.
  [[nodiscard]] std::vector<Pattern> compiled(const std::vector<std::string>& globs) const;
  // The runner that a package's manifest names.
  [[nodiscard]] Suite usual_suite_of(const std::string& path) const;

  [[nodiscard]] Suite usual_suite() const;

 private:
  void ask_runners();
  [[nodiscard]] std::optional<Test> as_test(FileId file) const;
  void find_tests(const ImpactSettings& settings);
  void find_configuration();
  void find_setup_files();
  void add_playwright_suites();

  const Tree* tree_;
  std::string folder_;
  Packages packages_;
  std::vector<Suite> suites_;
  std::unique_ptr<Resolver> resolver_;
  std::vector<Test> tests_;
  std::vector<ConfigUse> configuration_;
  std::vector<std::pair<Warning, std::string>> faults_;
  std::vector<Warning> remarks_;
};

// The nearest folder with a manifest, from `folder` up to `top`; as a path from the top.
[[nodiscard]] std::string project_folder(const std::string& top, const std::string& folder);

}  // namespace annals::impact
