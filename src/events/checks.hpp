// Which checks a command line runs, and whether one check stands for another.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell/invocation.hpp"

namespace annals {

struct Check {
  // `all` is a project's task that may run any of the others, such as `make ci`.
  enum class Kind : std::uint8_t { test, build, lint, type_check, format, all };

  Kind kind = Kind::test;
  std::string tool;    // "go", "pytest". Empty for a project's task, whose tool is not known.
  std::string suite;   // The "e2e" of `test:e2e` or `-tags e2e`; "*" for all, as in `test:ci`.
  std::string folder;  // Where `cd` has led.
  std::vector<std::string> targets;  // The files, folders or packages. None for the whole project.
  std::vector<std::string> names;    // What selects tests by name, as after `-k` or `-run`.
  bool rewrites = false;             // It repairs what it finds, as with `--fix`.

  bool operator==(const Check&) const = default;
};

[[nodiscard]] std::optional<Check> check_run_by(const shell::Invocation& invocation);
// In order, and also behind wrappers, task runners, pipes and `&&`.
[[nodiscard]] std::vector<Check> checks_in(std::string_view command);

// Whether `later` checks at least what `earlier` did, so that its passing clears that failure.
[[nodiscard]] bool covers(const Check& later, const Check& earlier);
// Whether `earlier` has checks, and each is covered by one of `later`.
[[nodiscard]] bool covers(const std::vector<Check>& later, const std::vector<Check>& earlier);

}  // namespace annals
