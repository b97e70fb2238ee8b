// What the test scripts of a package.json start: `test`, what it calls, and those named like it.
#pragma once

#include "impact/javascript/packages.hpp"
#include "impact/javascript/runners/runners.hpp"

namespace annals::impact {

// One start of a runner.
struct RunnerCall {
  const ScriptRunner* runner = nullptr;
  bool is_main = false;  // `npm test` makes it.
  std::string folder;    // From the top, as is `config`.
  std::string config;
  std::vector<std::string> paths;  // Files, folders and globs, from `folder`.
  Launch start;                    // Without those, and without watching and coverage.
};

struct TestScripts {
  struct File {
    std::string folder;  // From the top.
    std::string name;    // A path, or a module's name.
  };

  std::vector<RunnerCall> calls;
  std::vector<File> loaded;         // By any program, as with --require or --config.
  std::vector<File> run_by_node;    // As in `node test.js`, by `npm test`.
  bool has_unknown_runner = false;  // `npm test` starts what is neither a runner nor a known tool.

  // That of `npm test`; of several, one that runs unit tests. Null if it has none that is known.
  [[nodiscard]] const ScriptRunner* main_runner() const;
};

[[nodiscard]] TestScripts read_test_scripts(const Tree& tree, const Package& package);
// Null if these words start no runner.
[[nodiscard]] const ScriptRunner* runner_in(const std::vector<std::string>& words);
// Both `--flag VALUE` and `--flag=VALUE`.
[[nodiscard]] std::vector<std::string> values_of(const std::vector<std::string>& words,
                                                 std::initializer_list<std::string_view> flags);

}  // namespace annals::impact
