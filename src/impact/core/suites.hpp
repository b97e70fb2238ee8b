// What the test runners' own settings say: which files are tests, and how names are mapped.
#pragma once

#include "base/pattern.hpp"
#include "impact/javascript/packages.hpp"

namespace annals::impact {

enum class Runner : std::uint8_t { unknown, vitest, jest, pytest, playwright, mocha, node };

[[nodiscard]] std::string_view name_of(Runner runner);

struct Alias {
  Pattern find;
  std::vector<std::string> targets;  // With $1 for a group. None if they cannot be read.
  bool replaces_whole = false;       // Otherwise only what matched.
};

struct Suite {
  Runner runner = Runner::unknown;  // That of a file which only gives aliases.
  std::string config;
  std::string folder;  // Where the runner starts.
  std::string root;    // Of the paths in its settings.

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
  std::vector<std::string> setup;           // Specifiers.
  std::vector<std::string> jsx_sources;
  bool mocks_all = false;
  std::vector<std::string> faults;  // What could not be read.

  [[nodiscard]] bool has_test(const std::string& path) const;
};

// The runner to which its package's test script gives this file as its settings.
[[nodiscard]] Runner runner_started_with(const Packages& packages, const std::string& path);
// Vitest reads Vite's settings only if it has none of its own.
[[nodiscard]] bool is_superseded(const Tree& tree, const std::string& path);

// Without running anything.
[[nodiscard]] std::vector<Suite> read_script_suites(const Tree& tree, const Packages& packages);
[[nodiscard]] std::vector<Suite> read_pytest_suites(const Tree& tree);

// These take evaluated settings too.
void read_jest_settings(const Value& settings, Suite& suite);
void read_vitest_settings(const Value& settings, Suite& suite);
void add_test_globs(const Value& globs, const std::string& folder, Suite& suite);
void add_setup(const Value& files, const char* name, Suite& suite);
void read_vite_aliases(const Value& aliases, Suite& suite);

// Runs the runner, and so the project's code, once. Throws if that fails.
[[nodiscard]] std::vector<Suite> ask_runner(const Tree& tree, const Suite& known);
// The words that start it in its folder, with its settings. Throws `not_found`.
[[nodiscard]] std::vector<std::string> command_for(const Tree& tree, const Suite& suite);

}  // namespace annals::impact
