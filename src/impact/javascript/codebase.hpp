// A checkout's JavaScript packages, with their runners and tests.
#pragma once

#include "impact/javascript/resolver.hpp"

namespace annals::impact {

class ScriptCodebase final : public Codebase {
 public:
  explicit ScriptCodebase(const CodebaseRequest& request);

  [[nodiscard]] std::optional<Test> as_test(FileId file, bool is_named) const override;
  Resolution resolve(const std::string& from, const Reference& reference,
                     Found& found) const override {
    return resolver_->resolve(from, reference, found);
  }
  void add_companions(const std::string& path, Found& found) const override;
  [[nodiscard]] std::vector<Edge> members_of(std::size_t group) const override;
  [[nodiscard]] Suite suite_with(const Test& test, const Runner& imported) const override;
  [[nodiscard]] const Runner* runner_imported_by(const Reference& reference) const override;
  [[nodiscard]] std::vector<std::string> with_dependents(const std::string& folder) const override {
    return packages_.with_dependents(folder);
  }
  [[nodiscard]] Suite declared_suite() const override;
  [[nodiscard]] Suite own_command() const override;

 private:
  [[nodiscard]] const TestScripts& scripts_of(const Package& package) const;
  // For a test that no settings name: by the test script or the dependencies of a package above it.
  [[nodiscard]] Suite usual_suite_of(const std::string& path) const;
  [[nodiscard]] bool is_left_out(const std::string& folder) const;
  [[nodiscard]] bool has_all_its_tests_named(const RunnerSettings& settings) const;
  [[nodiscard]] const RunnerSettings* owner_of(const std::string& path) const;
  [[nodiscard]] bool is_usual_test(const std::string& path) const;
  void add_starts(RunnerSettings& settings) const;
  void add_plain_settings();
  void add_playwright_settings();
  // Those with settings, and those that run Jest or Vitest without any.
  [[nodiscard]] std::vector<RunnerSettings> suites_to_ask() const;
  void ask_runners();
  void find_configuration();
  void find_setup_files();
  void find_conventions();

  const Tree* tree_;
  std::string folder_;
  Packages packages_;
  std::vector<TestScripts> scripts_;  // By package.
  std::vector<RunnerSettings> settings_;
  std::unique_ptr<ScriptResolver> resolver_;
};

}  // namespace annals::impact
