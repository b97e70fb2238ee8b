#include "events/activity.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "shell/invocation.hpp"

namespace annals {
namespace {

// Of a subcommand or a project's task: the "build" of `cargo build` and of `mise run build`.
Activity activity_of_verb(std::string_view verb) {
  if (verb == "test" || verb == "--test" || verb.starts_with("test:") ||
      is_one_of(verb, {"vitest", "jest", "nextest"}))
    return Activity::test;
  if (is_one_of(verb, {"install", "ci", "i", "add", "sync", "get", "fetch", "restore"}))
    return Activity::install;
  if (is_one_of(verb, {"build", "check", "compile"}) || verb.starts_with("build:"))
    return Activity::build;
  return Activity::other;
}

Activity activity_of(const shell::Invocation& invocation) {
  const std::string& program = invocation.program;
  const std::vector<std::string>& words = invocation.arguments;
  if (invocation.is_task) return program == "ci" ? Activity::other : activity_of_verb(program);
  if (is_one_of(program, {"pytest", "unittest", "jest", "vitest", "mocha", "ctest", "tox", "rspec",
                          "phpunit", "playwright"}))
    return std::ranges::count(words, "install") > 0 ? Activity::install : Activity::test;
  if (is_one_of(program, {"curl", "wget", "nc", "ping", "http", "wait-on", "pg_isready"}))
    return Activity::probe;
  const bool builds =
      is_one_of(program, {"make", "ninja", "cmake", "tsc", "webpack", "gcc", "g++", "cc", "clang",
                          "clang++", "rustc", "javac", "mvn", "gradle", "gradlew", "bazel"});
  if (!builds &&
      !is_one_of(program, {"npm",   "pnpm",     "yarn",   "bun",    "deno",    "node", "pip",
                           "pip3",  "cargo",    "go",     "apt",    "apt-get", "brew", "gem",
                           "conda", "composer", "dotnet", "docker", "vite",    "next", "swift",
                           "mix",   "uv",       "poetry", "pipenv", "bundle"}))
    return Activity::other;
  for (const std::string_view word : words) {
    if (program == "make" && word == "check") return Activity::test;
    const Activity activity = activity_of_verb(word);
    // For a build tool, `install` counts as a build.
    if (activity != Activity::other && (!builds || activity != Activity::install)) return activity;
  }
  return builds ? Activity::build : Activity::other;
}

}  // namespace

Activity activity_of(std::string_view command) {
  Activity found = Activity::other;
  for (const shell::Invocation& invocation : shell::invocations(command)) {
    if (const Activity activity = activity_of(invocation); activity != Activity::other)
      found = activity;
  }
  return found;
}

}  // namespace annals
