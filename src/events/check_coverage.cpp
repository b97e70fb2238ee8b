// Whether one check stands for another: covers().
#include <algorithm>

#include "base/text.hpp"
#include "events/checks.hpp"
#include "events/task_runners.hpp"

namespace annals {
namespace {

// Of a runner that belongs to one language, and of the tools that its tasks start. Else empty.
std::string_view ecosystem_of(std::string_view tool) {
  if (is_one_of(tool, {"npm",        "pnpm",  "yarn",      "bun",      "turbo",        "nx",
                       "node",       "deno",  "jest",      "vitest",   "mocha",        "ava",
                       "playwright", "tsc",   "tsgo",      "vue-tsc",  "svelte-check", "eslint",
                       "oxlint",     "biome", "stylelint", "prettier", "webpack",      "esbuild",
                       "vite",       "next",  "ng"}))
    return "javascript";
  if (is_one_of(tool, {"poe", "python", "pytest", "unittest", "tox", "nox", "mypy", "pyright",
                       "basedpyright", "ty", "ruff", "flake8", "pylint", "black", "isort"}))
    return "python";
  if (is_jvm_build(tool) || is_one_of(tool, {"javac", "kotlinc", "ktlint"})) return "jvm";
  if (is_one_of(tool, {"rake", "rails", "rspec", "rubocop", "standardrb", "srb"})) return "ruby";
  if (is_one_of(tool, {"composer", "php", "phpunit", "pest", "phpstan", "psalm", "phpcs",
                       "php-cs-fixer", "pint"}))
    return "php";
  if (is_one_of(tool, {"cmake", "ninja", "make", "gmake", "meson", "ctest", "gcc", "g++", "cc",
                       "c++", "clang", "clang++", "clang-tidy", "clang-format"}))
    return "c";
  return is_one_of(tool, {"xcodebuild", "swift", "swiftc"}) ? "swift" : "";
}

// "src/cart" holds "src/cart/total.ts", and "./cart" after `cd src`.
bool holds_target(const std::string& outer, const std::string& inner) {
  return contains("/" + inner + "/", "/" + outer + "/");
}

// `go test`, `cargo clippy` and `mvn test` compile first. A package's scripts need not.
bool compiles_first(const Check& later, const Check& earlier) {
  return earlier.kind == Check::Kind::build && later.kind != Check::Kind::build &&
         later.kind != Check::Kind::format && later.tool == earlier.tool && !later.tool.empty() &&
         !is_task_runner(later.tool);
}

bool kind_covers(const Check& later, const Check& earlier) {
  if (later.kind == earlier.kind || later.kind == Check::Kind::all) return true;
  const bool builds_and_tests =
      is_jvm_build(later.tool) && later.kind == Check::Kind::build && later.suite == "*";
  return compiles_first(later, earlier) || (builds_and_tests && earlier.kind == Check::Kind::test);
}

bool tool_covers(const Check& later, const Check& earlier) {
  if (later.tool.empty() || later.tool == earlier.tool) return true;
  // `go vet` is rarely all that a project's lint task runs.
  if (earlier.tool.empty()) return later.kind != Check::Kind::lint || later.tool != "go";
  const auto starts_tools = [](std::string_view tool) {
    return is_task_runner(tool) || is_build_system(tool);
  };
  if (starts_tools(later.tool) || starts_tools(earlier.tool))
    return ecosystem_of(later.tool) == ecosystem_of(earlier.tool);
  return later.kind == Check::Kind::test && is_one_of(later.tool, {"pytest", "tox", "nox"}) &&
         is_one_of(earlier.tool, {"pytest", "unittest", "python"});
}

}  // namespace

bool covers(const Check& later, const Check& earlier) {
  if (!kind_covers(later, earlier) || !tool_covers(later, earlier)) return false;
  // Gradle names its build tasks by language, as in compileKotlin, and a test needs them all.
  const bool has_suite = later.suite == "*" || later.suite == earlier.suite ||
                         (is_jvm_build(later.tool) && compiles_first(later, earlier));
  if (!has_suite) return false;
  // A shell keeps its folder between calls, so only two named folders can be told apart.
  if (!later.folder.empty() && !earlier.folder.empty() &&
      !holds_target(later.folder, earlier.folder) && !holds_target(earlier.folder, later.folder))
    return false;
  // A filter selects the tests whose names hold it, so a shorter one selects more.
  const auto is_selected = [&](const std::string& name) {
    return std::ranges::any_of(later.names, [&](const std::string& filter) {
      return filter == name || std::ranges::any_of(split(filter, '|'), [&](std::string_view part) {
               return !contains(name, "|") && contains(name, part);
             });
    });
  };
  const auto is_held = [&](const std::string& target) {
    return std::ranges::any_of(
        later.targets, [&](const std::string& outer) { return holds_target(outer, target); });
  };
  const bool has_names =
      later.names.empty() || earlier.kind != Check::Kind::test ||
      (!earlier.names.empty() && std::ranges::all_of(earlier.names, is_selected));
  return has_names && (later.targets.empty() ||
                       (!earlier.targets.empty() && std::ranges::all_of(earlier.targets, is_held)));
}

bool covers(const std::vector<Check>& later, const std::vector<Check>& earlier) {
  return !earlier.empty() && std::ranges::all_of(earlier, [&](const Check& failed) {
    return std::ranges::any_of(later, [&](const Check& check) { return covers(check, failed); });
  });
}

}  // namespace annals
