// What the test runners' own settings say: which files are tests, and how names are mapped.
#pragma once

#include "base/pattern.hpp"
#include "impact/javascript/test_script.hpp"

namespace annals::impact {

struct Alias {
  Pattern find;
  std::vector<std::string> targets;  // With $1 for a group. None if they cannot be read.
  bool replaces_whole = false;       // Otherwise only what matched.
};

struct RunnerSettings {
  const ScriptRunner* runner = nullptr;  // Null for a file that only gives aliases.
  std::string config;
  std::string folder;  // Where the runner starts.
  std::string root;    // Of the paths in its settings.
  std::vector<Launch> starts{Launch()};
  bool is_main = false;  // `npm test` uses them.

  // These patterns are for paths from the top, with a slash before them.
  bool has_usual_tests = true;
  bool checks_types = false;
  std::vector<Pattern> include;
  std::vector<Pattern> exclude;
  std::vector<Pattern> type_tests;
  std::vector<std::string> test_folders;           // None: anywhere under the root.
  std::optional<std::vector<std::string>> listed;  // By the runner itself; sorted.

  std::vector<Alias> aliases;
  std::vector<std::string> module_folders;  // Where bare names are looked for too.
  std::vector<std::string> setup;           // Specifiers of what each test's process loads.
  std::vector<std::string> outer_setup;     // And of what the runner itself does.
  std::vector<std::string> jsx_sources;
  bool mocks_all = false;
  std::vector<std::string> faults;  // What could not be read.

  [[nodiscard]] bool has_test(const std::string& path) const;
  [[nodiscard]] Suite suite() const { return {runner, config, folder, starts}; }
};

// With nothing read yet. Its paths are from the folder in which the runner starts.
[[nodiscard]] RunnerSettings blank_settings(const ScriptRunner* runner, std::string config,
                                            const std::string& folder);

// Vitest reads Vite's settings only if it has none of its own.
[[nodiscard]] bool is_superseded(const Tree& tree, const std::string& path);

// These run nothing. `calls` are those of all packages.
[[nodiscard]] std::vector<RunnerSettings> read_jest_and_vitest(
    const Tree& tree, const Packages& packages, const std::vector<RunnerCall>& calls);
// For a runner that is given its tests' paths, or has simple defaults.
[[nodiscard]] RunnerSettings read_plain_settings(const Tree& tree, const Package& package,
                                                 const RunnerCall& call);
[[nodiscard]] RunnerSettings read_playwright_settings(const Tree& tree, FileId config);

// These take evaluated settings too.
void read_jest_settings(const Value& settings, RunnerSettings& suite);
void read_vitest_settings(const Value& settings, RunnerSettings& suite);
void add_test_globs(const Value& globs, const std::string& folder, RunnerSettings& suite);
void add_setup(const Value& files, std::string_view name, RunnerSettings& suite);
void read_vite_aliases(const Value& aliases, RunnerSettings& suite);

// Runs Jest or Vitest, and so the project's code, once. Throws if that fails.
[[nodiscard]] std::vector<RunnerSettings> ask_for_settings(const Tree& tree,
                                                           const RunnerSettings& known);

}  // namespace annals::impact
