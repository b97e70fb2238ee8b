#include "logs/activity.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "logs/jsonl.hpp"

namespace annals::logs {
namespace {

bool only_starts_another(std::string_view word) {
  return contains(word, "=") || word.starts_with('-') || is_digit(word.front()) ||
         is_one_of(file_name(word),
                   {"sudo",   "env",     "time",   "timeout", "nice",   "npx", "bunx",
                    "uv",     "uvx",     "poetry", "pipenv",  "bundle", "run", "exec",
                    "python", "python3", "bash",   "sh",      "then",   "do"});
}

Activity activity_of_words(std::vector<std::string_view> words) {
  std::erase(words, "");
  words.erase(words.begin(), std::ranges::find_if_not(words, only_starts_another));
  if (words.empty()) return Activity::other;
  const std::string_view program = file_name(words.front());
  if (is_one_of(program, {"pytest", "unittest", "jest", "vitest", "mocha", "ctest", "tox", "rspec",
                          "phpunit", "playwright"}))
    return std::ranges::count(words, "install") > 0 ? Activity::install : Activity::test;
  if (is_one_of(program, {"curl", "wget", "nc", "ping", "http", "wait-on", "pg_isready"}))
    return Activity::probe;
  if (is_one_of(program, {"add", "sync"})) return Activity::install;  // After uv or poetry.
  const bool builds =
      is_one_of(program, {"make", "ninja", "cmake", "tsc", "webpack", "gcc", "g++", "cc", "clang",
                          "clang++", "rustc", "javac", "mvn", "gradle", "gradlew", "bazel"});
  if (!builds && !is_one_of(program, {"npm",  "pnpm", "yarn",  "bun",      "deno",   "node",
                                      "pip",  "pip3", "cargo", "go",       "apt",    "apt-get",
                                      "brew", "gem",  "conda", "composer", "dotnet", "docker",
                                      "vite", "next", "swift", "mix",      "install"}))
    return Activity::other;
  for (const std::string_view word : words) {
    if (word == "test" || word == "--test" || word.starts_with("test:") ||
        is_one_of(word, {"vitest", "jest", "nextest"}) || (program == "make" && word == "check"))
      return Activity::test;
    if (!builds && is_one_of(word, {"install", "ci", "i", "add", "get", "fetch", "restore"}))
      return Activity::install;
    if (is_one_of(word, {"build", "check", "compile"}) || word.starts_with("build:"))
      return Activity::build;
  }
  return builds ? Activity::build : Activity::other;
}

}  // namespace

Activity activity_of(std::string_view command) {
  Activity found = Activity::other;
  // A here-document is text.
  for (command = command.substr(0, command.find("<<")); !command.empty();) {
    const std::string_view first = command.substr(0, command.find_first_of(";&|()\n"));
    if (const Activity activity = activity_of_words(split(first, ' ')); activity != Activity::other)
      found = activity;
    command.remove_prefix(std::min(first.size() + 1, command.size()));
  }
  return found;
}

}  // namespace annals::logs
