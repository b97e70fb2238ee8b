#include "guard/test_commands.hpp"

#include <algorithm>
#include <utility>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "shell/invocation.hpp"

namespace annals::guard {
namespace {

using Words = std::vector<std::string>;

bool is_runner(std::string_view name) {
  return is_one_of(name, {"pytest", "unittest", "vitest", "jest", "mocha"});
}

bool is_test_task(std::string_view name) {
  return is_one_of(name, {"test", "t", "--test"}) || name.starts_with("test:");
}

bool only_asks(const std::string& word) {
  return is_one_of(word, {"--version", "--help", "-h", "--collect-only", "--co", "--listTests"});
}

// The words after the runner's name.
std::optional<Words> runner_arguments(const shell::Invocation& invocation) {
  const Words& words = invocation.arguments;
  if (std::ranges::any_of(words, only_asks)) return std::nullopt;
  if (is_runner(invocation.program) || (invocation.is_task && is_test_task(invocation.program)))
    return words;
  if (invocation.program == "annals") {
    const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
    const bool runs = (has("task") && has("verify")) || (has("affected") && has("--run"));
    return runs ? std::optional(Words()) : std::nullopt;
  }
  if (!is_one_of(invocation.program, {"npm", "pnpm", "yarn", "bun", "node", "make", "playwright",
                                      "task", "python", "python3"}))
    return std::nullopt;
  // The first argument that is not a flag, an assignment or a number.
  const auto verb = std::ranges::find_if(words, [](const std::string& word) {
    return word == "--test" ||
           !(word.starts_with('-') || contains(word, "=") || parse_integer(word));
  });
  if (verb == words.end()) return std::nullopt;
  const std::string_view name = file_name(*verb);
  if (is_runner(name) || is_test_task(name)) return Words(verb + 1, words.end());
  if (contains(name, ".test.") || name.starts_with("test_")) return Words{*verb};
  return std::nullopt;
}

// What every file that the argument selects has in its path: the longest part without a wildcard.
std::string_view literal_part(std::string_view argument) {
  const std::vector<std::string_view> parts = split(argument.substr(0, argument.find("::")), '*');
  return *std::ranges::max_element(parts, {}, &std::string_view::size);
}

// The arguments that select tests: not flags or their values.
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
      filters.emplace_back(literal_part(word));
  }
  return filters;
}

}  // namespace

std::optional<std::vector<std::string>> test_filters_in(std::string_view command) {
  std::optional<Words> all;
  for (const shell::Invocation& invocation : shell::invocations(command)) {
    const std::optional<Words> arguments = runner_arguments(invocation);
    if (!arguments) continue;
    Words filters = filters_among(*arguments);
    if (filters.empty()) return filters;  // One unfiltered run covers all.
    if (all) filters.insert(filters.end(), all->begin(), all->end());
    all = std::move(filters);
  }
  return all;
}

}  // namespace annals::guard
