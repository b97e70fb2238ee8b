// What Cargo.toml files say: each package's targets, and which packages it depends on.
#pragma once

#include "impact/core/language.hpp"

namespace annals::impact {

struct Target {
  enum class Kind : std::uint8_t { lib, bin, test, example, bench };

  Kind kind = Kind::lib;
  std::string name;
  std::string root;  // The path of its first file.
  bool is_tested = true;
  bool has_doctests = false;
  std::vector<std::string> features;  // Without them, Cargo does not build it.
};

struct Crate {
  std::string folder;
  std::string name;
  std::string build_script;
  std::vector<Target> targets;
  std::vector<std::string> dependencies;  // Packages' own names, whatever they are called here.
  std::vector<std::string> dev_dependencies;
  bool has_dependents = false;
  std::vector<std::string> features_in_workspace;  // Those that its dependents turn on.
};

// A manifest that cannot be read is added to `faults`.
[[nodiscard]] std::vector<Crate> read_crates(const Tree& tree, std::vector<Fault>& faults);

}  // namespace annals::impact
