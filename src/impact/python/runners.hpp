// Python's test runners, and what pytest's settings say.
#pragma once

#include "base/pattern.hpp"
#include "impact/core/runner.hpp"

namespace annals::impact {

namespace runners {

[[nodiscard]] const Runner& pytest();
[[nodiscard]] const Runner& unittest();
[[nodiscard]] const Runner& django();

}  // namespace runners

struct PytestSettings {
  std::string config;  // Empty for the defaults.
  std::string folder;
  // These patterns are for paths from the top, with a slash before them.
  std::vector<Pattern> modules;
  std::vector<Pattern> doctest_texts;
  std::vector<Pattern> exclude;
  bool has_doctests_in_modules = false;
  bool measures_coverage = false;
  std::vector<std::string> test_paths;             // None: anywhere under the folder.
  std::optional<std::vector<std::string>> listed;  // By pytest itself; sorted.
  std::vector<std::string> module_folders;         // It puts them on the path.
  std::vector<std::string> plugins;                // Modules that it loads, Django's settings too.
  std::vector<std::string> faults;                 // What could not be read.

  [[nodiscard]] bool searches(const std::string& path) const;
  [[nodiscard]] bool collects(const Tree& tree, FileId file) const;
};

[[nodiscard]] std::vector<PytestSettings> read_pytest_settings(const Tree& tree);
[[nodiscard]] PytestSettings default_pytest_settings(const std::string& folder);
// Runs pytest, and so the project's code. Throws if that fails.
[[nodiscard]] std::vector<std::string> ask_pytest(const Tree& tree, const Suite& suite);

}  // namespace annals::impact
