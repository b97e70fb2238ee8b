#include "guard/test_commands.hpp"

#include <algorithm>
#include <utility>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "events/checks.hpp"

namespace annals::guard {
namespace {

using Words = std::vector<std::string>;

// `go test` runs none of the test files that Annals can name. A project's task may run any.
bool may_run_known_tests(const Check& check) {
  return check.kind == Check::Kind::test &&
         is_one_of(check.tool, {"", "npm", "pnpm", "yarn", "bun", "node", "jest", "vitest", "mocha",
                                "playwright", "python", "pytest", "unittest"});
}

// The test file of `node a.test.js` or `python test_a.py`.
std::optional<Words> file_run_by(const shell::Invocation& invocation) {
  if (!is_one_of(invocation.program, {"node", "bun", "python", "python3"})) return std::nullopt;
  const auto file = std::ranges::find_if(
      invocation.arguments, [](const std::string& word) { return !word.starts_with('-'); });
  if (file == invocation.arguments.end()) return std::nullopt;
  if (!contains(file_name(*file), ".test.") && !file_name(*file).starts_with("test_"))
    return std::nullopt;
  return Words{file->substr(file->starts_with("./") ? 2 : 0)};
}

// What every file that a pattern selects has in its path: the longest part without a wildcard.
std::string literal_part(std::string_view pattern) {
  const std::vector<std::string_view> parts = split(pattern.substr(0, pattern.find("::")), '*');
  return std::string(*std::ranges::max_element(parts, {}, &std::string_view::size));
}

std::optional<Words> filters_of(shell::Invocation invocation) {
  Words& words = invocation.arguments;
  if (invocation.program == "annals") {
    const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
    const bool runs =
        (has("task") && (has("verify") || has("done"))) || (has("affected") && has("--run"));
    return runs ? std::optional(Words()) : std::nullopt;
  }
  // A check keeps only what stands before a wildcard, which may be nothing.
  for (std::string& word : words) {
    if (contains(word, "*") && !word.starts_with('-')) word = literal_part(word);
  }
  std::optional<Check> check = check_run_by(invocation);
  if (!check) return file_run_by(invocation);
  if (!may_run_known_tests(*check)) return std::nullopt;
  // With its slash, "tests/cart/" does not select "tests/cartography".
  for (std::string& target : check->targets) {
    const auto has_slash = [&](const std::string& word) { return word.ends_with(target + "/"); };
    if (std::ranges::any_of(words, has_slash)) target += '/';
  }
  return std::move(check->targets.empty() ? check->names : check->targets);
}

}  // namespace

std::optional<std::vector<std::string>> test_filters_in(std::string_view command) {
  std::optional<Words> all;
  for (shell::Invocation& invocation : shell::invocations(command)) {
    std::optional<Words> filters = filters_of(std::move(invocation));
    if (!filters) continue;
    if (filters->empty()) return filters;  // One unfiltered run covers all.
    if (all) filters->insert(filters->end(), all->begin(), all->end());
    all = std::move(filters);
  }
  return all;
}

}  // namespace annals::guard
