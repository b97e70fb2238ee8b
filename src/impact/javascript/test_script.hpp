// What the `test` script of a package.json starts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "impact/core/suites.hpp"

namespace annals::impact {

class TestScript {
 public:
  struct File {
    std::string folder;  // Where `cd` has led, from the package's folder.
    std::string name;    // A path, or a module's name.
  };

  explicit TestScript(std::string_view script);
  explicit TestScript(const Package& package)
      : TestScript(package.manifest["scripts"]["test"].text) {}

  // Of several, one that runs unit tests comes first.
  [[nodiscard]] Runner runner() const;
  [[nodiscard]] bool starts(Runner runner) const;
  // The files that it gives that runner as settings.
  [[nodiscard]] std::vector<File> settings_of(Runner runner) const;
  // All that it has any program load, as with --require or --config.
  [[nodiscard]] std::vector<File> loaded_files() const;

 private:
  struct Step {
    std::string folder;
    std::vector<std::string> words;  // The program, and its arguments.
  };

  std::vector<Step> steps_;
};

}  // namespace annals::impact
