// A checkout's Python projects, with their runners and tests.
#pragma once

#include "impact/python/resolver.hpp"
#include "impact/python/runners.hpp"

namespace annals::impact {

class PythonCodebase final : public Codebase {
 public:
  explicit PythonCodebase(const CodebaseRequest& request);

  [[nodiscard]] std::optional<Test> as_test(FileId file, bool is_named) const override;
  Resolution resolve(const std::string& from, const Reference& reference,
                     Found& found) const override;
  void add_companions(const std::string& path, Found& found) const override;
  [[nodiscard]] Suite declared_suite() const override;

 private:
  // A folder in which one runner is started.
  struct Root {
    Suite suite;
    std::optional<PytestSettings> pytest;
  };

  // The manifests, requirements and task files that may say how a folder is tested.
  [[nodiscard]] std::string tooling_text(const std::string& folder) const;
  [[nodiscard]] bool has_only_unittests(const std::string& folder) const;
  void add_pytest_root(PytestSettings settings);
  void add_root_without_settings(const std::string& folder);
  void leave_out_unsearched_roots();
  void ask_runners();
  [[nodiscard]] bool is_test_of(const Root& root, FileId file) const;

  void find_configuration();
  void configure_root(const Root& root);
  void add_setup(FileId file, const std::string& scope);
  void add_django_conventions(const std::string& folder);
  void add_alembic_conventions();

  const Tree* tree_;
  std::string folder_;
  std::vector<Root> roots_;
  PythonResolver resolver_;
};

}  // namespace annals::impact
