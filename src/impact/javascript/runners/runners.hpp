// JavaScript's test runners: how each is called, and where it looks for tests.
#pragma once

#include "impact/core/runner.hpp"

namespace annals::impact {

// Each list is of words between spaces.
struct RunnerTraits {
  std::string_view program;
  std::string_view mark;           // The word after it that makes it a runner, if it needs one.
  std::string_view valued_flags;   // Each takes the next word, which is then not a test's path.
  std::string_view default_tests;  // Globs. Empty for those that have a reader of their settings.
  std::string_view ignored;
  std::string_view settings_files;
  std::string_view tests_key;  // In its settings, and under its name in package.json.
  bool checks_types = false;
};

class ScriptRunner : public Runner {
 public:
  explicit ScriptRunner(RunnerTraits traits) : traits_(traits) {}
  virtual ~ScriptRunner() = default;

  [[nodiscard]] const RunnerTraits& traits() const { return traits_; }
  [[nodiscard]] std::string_view name() const override { return traits_.program; }
  [[nodiscard]] std::vector<Launch> launches(const Batch& batch) const override;
  // A suite's starts, or the plain program, each with its path and before its arguments.
  [[nodiscard]] std::vector<Launch> commands_of(const Tree& tree, const Suite& suite) const;

 protected:
  [[nodiscard]] virtual std::vector<std::string> arguments(const Batch& batch) const {
    return test_arguments(batch);
  }
  // Whether it is told its file of settings, and not left to find one.
  [[nodiscard]] virtual bool takes_settings() const { return false; }

 private:
  RunnerTraits traits_;
};

namespace runners {

[[nodiscard]] const ScriptRunner& vitest();
[[nodiscard]] const ScriptRunner& jest();
[[nodiscard]] const ScriptRunner& playwright();
[[nodiscard]] const ScriptRunner& mocha();
[[nodiscard]] const ScriptRunner& node();
[[nodiscard]] const ScriptRunner& borp();
// The package's `test` script as a whole, for a runner that is not known here.
[[nodiscard]] const ScriptRunner& npm();
// All but that one. Those that run unit tests come first.
[[nodiscard]] std::span<const ScriptRunner* const> all();

}  // namespace runners

[[nodiscard]] std::vector<std::string_view> words_of_list(std::string_view list);

}  // namespace annals::impact
