#include "events/activity.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "events/checks.hpp"
#include "shell/invocation.hpp"

namespace annals {
namespace {

bool installs(const shell::Invocation& invocation) {
  const auto is_verb = [](const std::string& word) {
    return is_one_of(word, {"install", "ci", "i", "add", "sync", "get", "fetch", "restore"});
  };
  if (invocation.is_task) return invocation.program != "ci" && is_verb(invocation.program);
  return is_one_of(invocation.program,
                   {"npm",   "pnpm", "yarn",    "bun",    "deno",   "pip",    "pip3",      "cargo",
                    "go",    "apt",  "apt-get", "brew",   "gem",    "conda",  "composer",  "dotnet",
                    "swift", "mix",  "uv",      "poetry", "pipenv", "bundle", "playwright"}) &&
         std::ranges::any_of(invocation.arguments, is_verb);
}

Activity activity_of(const shell::Invocation& invocation) {
  const std::string& program = invocation.program;
  const auto has = [&](std::string_view word) {
    return std::ranges::count(invocation.arguments, word) > 0;
  };
  if (is_one_of(program, {"curl", "wget", "nc", "ping", "http", "wait-on", "pg_isready"}))
    return Activity::probe;
  if (program == "docker" && has("build")) return Activity::build;
  const std::optional<Check> check = check_run_by(invocation);
  if (!check) return installs(invocation) ? Activity::install : Activity::other;
  if (check->kind == Check::Kind::test || (program == "make" && has("check")))
    return Activity::test;
  const bool builds = check->kind == Check::Kind::build || check->kind == Check::Kind::type_check;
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
