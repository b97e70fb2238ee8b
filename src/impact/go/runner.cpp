#include "impact/go/runner.hpp"

#include "base/text.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

class GoTest final : public Runner {
 public:
  [[nodiscard]] std::string_view name() const override { return "go"; }
  [[nodiscard]] bool finds_tests() const override { return true; }
  [[nodiscard]] bool reads_output() const override { return true; }

  [[nodiscard]] std::vector<Launch> launches(const Batch& batch) const override {
    const std::string go = find_program(*batch.tree, batch.suite->folder, name());
    if (batch.is_whole) return {{{go, "test", "./..."}}};
    std::set<std::string> packages;
    for (const std::string& test : batch.tests)
      packages.insert("./" + std::string(below(batch.suite->folder, folder_of(test))));
    Launch test{{go, "test"}};
    test.words.insert(test.words.end(), packages.begin(), packages.end());
    // `go test ./...` also fails for a package with no tests that no longer compiles.
    return {test, {{go, "build", "-buildvcs=false", "-o", "/dev/null", "./..."}}};
  }

  // Go judges a package as a whole, in a line such as "FAIL\texample.com/shop/cart\t0.01s".
  [[nodiscard]] std::set<std::string> failures(const Batch& batch,
                                               std::string_view output) const override {
    const std::string module = module_path_in(batch.tree->text_of(batch.suite->config));
    std::set<std::string> failed;
    for (std::string_view line : split(output, '\n')) {
      if (!line.starts_with("FAIL\t")) continue;
      line.remove_prefix(5);
      const std::string_view package = line.substr(0, line.find_first_of(" \t"));
      if (!is_under(package, module)) continue;
      const std::string folder = joined(batch.suite->folder, below(module, package));
      const std::size_t known = failed.size();
      for (const std::string& test : batch.tests) {
        if (folder_of(test) == folder) failed.insert(test);
      }
      if (failed.size() == known) failed.insert(joined(folder, "*.go"));
    }
    return failed;
  }
};

}  // namespace

const Runner& runners::go_test() {
  static const GoTest runner;
  return runner;
}

std::string module_path_in(std::string_view manifest) {
  for (const std::string_view line : split(without_bom(manifest), '\n')) {
    if (!trim(line).starts_with("module")) continue;
    std::string path(trim(trim(line.substr(0, line.find("//"))).substr(6)));
    std::erase(path, '"');
    return path;
  }
  return {};
}

}  // namespace annals::impact
