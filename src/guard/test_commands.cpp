#include "guard/test_commands.hpp"

#include <algorithm>
#include <utility>

#include "base/files.hpp"
#include "base/shell.hpp"
#include "base/text.hpp"
#include "logs/content.hpp"

namespace annals::guard {
namespace {

using Words = std::vector<std::string>;
using logs::is_one_of;

bool leads_to_runner(const std::string& word) {
  return contains(word, "=") || is_digit(word.front()) ||
         (word.starts_with('-') && word != "--test") ||
         is_one_of(file_name(word), {"npm", "npx", "pnpm", "yarn", "bun", "node", "make",
                                     "playwright", "annals", "task", "python", "python3", "uv",
                                     "poetry", "run", "exec", "env", "time", "timeout"});
}

// The words after the runner's name.
std::optional<Words> runner_arguments(const Words& words) {
  const auto runner = std::ranges::find_if_not(words, leads_to_runner);
  const auto only_asks = [](const std::string& word) {
    return is_one_of(word, {"--version", "--help", "-h", "--collect-only", "--co", "--listTests"});
  };
  if (runner == words.end() || std::ranges::any_of(words, only_asks)) return std::nullopt;
  const std::string_view name = file_name(*runner);
  if (is_one_of(name, {"pytest", "vitest", "jest", "mocha"})) return Words(runner + 1, words.end());
  if (runner == words.begin()) return std::nullopt;
  if (is_one_of(name, {"test", "t", "--test", "unittest"}) || name.starts_with("test:"))
    return Words(runner + 1, words.end());
  if (contains(name, ".test.") || name.starts_with("test_")) return Words{*runner};
  return name == "verify" || (name == "affected" && std::ranges::count(words, "--run") > 0)
             ? std::optional(Words())
             : std::nullopt;
}

Words filters_among(const Words& arguments) {
  Words filters;
  bool is_value = false;
  for (std::string_view word : arguments) {
    const bool was_value =
        std::exchange(is_value, is_one_of(word, {"--reporter", "--test-reporter", "--config", "-c",
                                                 "-p", "-n", "--tb", "--pool"}));
    if (word.starts_with("./")) word.remove_prefix(2);
    if (!was_value && !word.starts_with('-') && word != "run" && word != "." &&
        !parse_integer(word))
      filters.emplace_back(word.substr(0, std::min(word.find("::"), word.find('*'))));
  }
  return filters;
}

}  // namespace

std::optional<std::vector<std::string>> test_filters_in(std::string_view command) {
  std::optional<Words> all;
  for (const Words& words : simple_commands(command)) {
    const std::optional<Words> arguments = runner_arguments(words);
    if (!arguments) continue;
    Words filters = filters_among(*arguments);
    if (filters.empty()) return filters;
    if (all) filters.insert(filters.end(), all->begin(), all->end());
    all = std::move(filters);
  }
  return all;
}

}  // namespace annals::guard
