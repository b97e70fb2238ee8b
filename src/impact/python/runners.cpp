#include "impact/python/runners.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

std::string python_of(const Batch& batch) {
  const std::string path =
      look_for_program(*batch.tree, batch.suite->folder, "python", {".venv/bin", "venv/bin"});
  return !path.empty() ? path : find_program(*batch.tree, batch.suite->folder, "python3");
}

// Their dotted names, from the suite's folder.
std::vector<std::string> modules_of(const Batch& batch) {
  std::vector<std::string> names = test_arguments(batch);
  for (std::string& name : names) {
    name.resize(name.size() - extension_of(name).size());
    std::ranges::replace(name, '/', '.');
  }
  return names;
}

class Pytest final : public Runner {
 public:
  [[nodiscard]] std::string_view name() const override { return "pytest"; }
  [[nodiscard]] bool finds_tests() const override { return true; }
  [[nodiscard]] std::vector<Launch> launches(const Batch& batch) const override {
    const std::string program =
        find_program(*batch.tree, batch.suite->folder, name(), {".venv/bin", "venv/bin"});
    return around_starts(*batch.suite, {program}, test_arguments(batch));
  }
  // A file may hold only tests that the project's settings deselect.
  [[nodiscard]] bool has_passed(int status, const Batch& batch) const override {
    return status == 0 || (status == found_no_test && !batch.is_whole);
  }

  static constexpr int found_no_test = 5;
};

class Unittest final : public Runner {
 public:
  [[nodiscard]] std::string_view name() const override { return "unittest"; }
  [[nodiscard]] std::vector<Launch> launches(const Batch& batch) const override {
    Suite suite = *batch.suite;
    // Discovery puts a folder of tests on the path if it is no package.
    std::set<std::string> folders;
    for (const std::string& test : batch.tests) {
      if (!batch.tree->find(joined(folder_of(test), "__init__.py")))
        folders.insert(fmt::format("{}/{}", batch.tree->top(), folder_of(test)));
    }
    std::vector<std::string> path(folders.begin(), folders.end());
    if (const std::string_view more = batch.tree->environment().get("PYTHONPATH"); !more.empty())
      path.emplace_back(more);
    suite.starts = {{.variables = {"PYTHONPATH=" + join(path, ":")}}};
    return around_starts(suite, {python_of(batch), "-m", "unittest"}, modules_of(batch));
  }
};

class Django final : public Runner {
 public:
  [[nodiscard]] std::string_view name() const override { return "django"; }
  [[nodiscard]] bool finds_tests() const override { return true; }
  [[nodiscard]] std::vector<Launch> launches(const Batch& batch) const override {
    return around_starts(*batch.suite, {python_of(batch), "manage.py", "test", "--noinput"},
                         modules_of(batch));
  }
};

}  // namespace

const Runner& runners::pytest() {
  static const Pytest runner;
  return runner;
}

const Runner& runners::unittest() {
  static const Unittest runner;
  return runner;
}

const Runner& runners::django() {
  static const Django runner;
  return runner;
}

std::vector<std::string> ask_pytest(const Tree& tree, const Suite& suite) {
  Launch launch = suite.runner->launches({.tree = &tree, .suite = &suite}).front();
  launch.words.insert(launch.words.end(), {"--collect-only", "--verbosity=-1", "-p",
                                           "no:cacheprovider", "--rootdir=."});
  launch.variables.emplace_back("PYTHONDONTWRITEBYTECODE=1");
  const std::string output = ask_runner(tree, suite, launch, {0, Pytest::found_no_test});
  std::vector<std::string> tests;
  for (const std::string_view line : split(output, '\n')) {
    if (contains(line, "::") && !line.starts_with(' '))
      tests.push_back(joined(suite.folder, line.substr(0, line.find("::"))));
  }
  sort_unique(tests);
  return tests;
}

}  // namespace annals::impact
