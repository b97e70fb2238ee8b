#include "events/checks.hpp"

#include <algorithm>
#include <span>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "events/task_runners.hpp"

namespace annals {
namespace {

using CheckKind = Check::Kind;
using CheckWords = std::span<const std::string>;

// Of a program that does one thing.
std::optional<CheckKind> kind_of_tool(std::string_view name) {
  if (is_one_of(name, {"pytest", "py.test", "unittest", "tox", "nox", "jest", "vitest", "mocha",
                       "ava", "ctest", "rspec", "phpunit", "pest", "bats", "gotestsum", "ginkgo"}))
    return CheckKind::test;
  if (is_one_of(name, {"tsc", "tsgo", "vue-tsc", "svelte-check", "mypy", "pyright", "basedpyright",
                       "ty", "phpstan", "psalm", "srb"}))
    return CheckKind::type_check;
  if (is_one_of(name, {"eslint", "oxlint", "biome", "stylelint", "ruff", "flake8", "pylint",
                       "golangci-lint", "staticcheck", "rubocop", "standardrb", "shellcheck",
                       "clang-tidy", "swiftlint", "ktlint", "phpcs", "pre-commit"}))
    return CheckKind::lint;
  if (is_one_of(name, {"prettier", "black", "isort", "gofmt", "gofumpt", "goimports", "rustfmt",
                       "clang-format", "swiftformat", "php-cs-fixer", "pint"}))
    return CheckKind::format;
  if (is_one_of(name, {"gcc", "g++", "cc", "c++", "clang", "clang++", "rustc", "javac", "kotlinc",
                       "swiftc", "webpack", "esbuild", "msbuild", "py_compile"}))
    return CheckKind::build;
  return std::nullopt;
}

// Of a subcommand, or of one word in a task's name.
std::optional<CheckKind> kind_of_verb(std::string_view verb) {
  if (is_one_of(verb, {"test", "tests", "nextest", "spec", "e2e"})) return CheckKind::test;
  if (is_one_of(verb, {"build", "compile", "assemble", "package"})) return CheckKind::build;
  if (is_one_of(verb, {"lint", "vet", "clippy", "analyze", "credo"})) return CheckKind::lint;
  if (is_one_of(verb, {"typecheck", "types", "type"})) return CheckKind::type_check;
  if (is_one_of(verb, {"fmt", "format"})) return CheckKind::format;
  if (is_one_of(verb, {"check", "ci", "verify", "validate"})) return CheckKind::all;
  return kind_of_tool(verb);
}

bool has_subcommands(std::string_view program) {
  return is_one_of(program, {"go",      "cargo", "dotnet", "swift", "mix",  "zig",   "dart",
                             "flutter", "deno",  "bazel",  "vite",  "next", "ng",    "playwright",
                             "meson",   "cabal", "stack",  "rails", "php",  "python"});
}

// Its tasks may be in any language.
bool is_neutral_runner(std::string_view program) {
  return is_one_of(program, {"make", "gmake", "just", "task", "mise"});
}

// One name for a program that has several.
std::string_view usual_name_of(std::string_view program) {
  if (program == "mvnw" || program == "gradlew") program.remove_suffix(1);
  if (program.starts_with("python3")) return "python";
  return program == "py.test" ? "pytest" : program;
}

bool has_any_of(CheckWords words, std::initializer_list<std::string_view> any) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return is_one_of(word.substr(0, word.find('=')), any); });
}

// Whether it lists or describes what it would do, and checks nothing.
bool only_asks(std::string_view program, CheckWords words) {
  if (has_any_of(words, {"--version",
                         "-version",
                         "--help",
                         "-help",
                         "-h",
                         "--collect-only",
                         "--collectonly",
                         "--co",
                         "--fixtures",
                         "--markers",
                         "--setup-plan",
                         "--setup-only",
                         "--listTests",
                         "--list",
                         "-list",
                         "--list-tests",
                         "--list-suites",
                         "--gtest_list_tests",
                         "--show-only",
                         "--showConfig",
                         "--print-config",
                         "--clearCache",
                         "--init",
                         "--notest",
                         "--just-print"}))
    return true;
  const CheckWords verbs = words.first(std::min<std::size_t>(words.size(), 2));
  if (has_any_of(verbs, {"help"})) return true;
  if (is_one_of(program, {"vitest", "cargo", "swift"})) return has_any_of(verbs, {"list"});
  if (is_one_of(program, {"make", "gmake", "ninja", "go", "just"}))
    return has_any_of(words, {"-n"});
  if (is_one_of(program, {"tox", "nox"})) return has_any_of(words, {"-l"});
  if (program == "gradle") return has_any_of(words, {"-m"});
  return program == "ctest" && has_any_of(words, {"-N"});
}

// Whether a command that would run tests is told to stop once they are compiled.
bool skips_tests(std::string_view program, CheckWords words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool is_excluded = at > 0 && is_one_of(words[at - 1], {"-x", "--exclude-task"});
    if (program == "gradle" && is_excluded && words[at].ends_with("test")) return true;
    if (program == "go" && words[at] == "-c") return true;
    if (is_one_of(words[at], {"--no-run", "-DskipTests", "-DskipTests=true", "-Dmaven.test.skip",
                              "-Dmaven.test.skip=true"}))
      return true;
  }
  return false;
}

bool selects_by_name(std::string_view flag) {
  return is_one_of(flag, {"-run", "-k", "-t", "-g", "-R", "--grep", "--filter", "--tests", "-Dtest",
                          "--testNamePattern", "--test-name-pattern", "--gtest_filter"});
}

bool takes_value(std::string_view flag) {
  return is_one_of(flag,
                   {"-c",           "--config",        "-o",        "-n",       "-j",
                    "--tb",         "--reporter",      "--timeout", "-timeout", "-count",
                    "--features",   "--target",        "--format",  "-scheme",  "--output-format",
                    "-destination", "--configuration", "-f",        "--preset", "--test-reporter",
                    "--pool"});
}

void add_target(Check& check, std::string_view word) {
  if (const std::size_t colons = word.find("::");
      colons != std::string_view::npos && contains(word.substr(0, colons), ".")) {
    check.names.emplace_back(word.substr(colons + 2));
    word = word.substr(0, colons);
  }
  word = word.substr(0, std::min(word.find("..."), word.find('*')));
  if (word.starts_with("./")) word.remove_prefix(2);
  while (word.ends_with('/')) word.remove_suffix(1);
  if (!word.empty() && word != "." && !parse_integer(word) &&
      !is_one_of(word, {"run", "check", "lint", "format", "ci", "discover", "analyse"}))
    check.targets.emplace_back(word);
}

void read_check_arguments(Check& check, CheckWords words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const std::string_view flag = word.substr(0, word.find('='));
    const auto value = [&] {
      if (flag.size() < word.size()) return std::string(word.substr(flag.size() + 1));
      return at + 1 < words.size() ? words[++at] : std::string();
    };
    if (check.kind == CheckKind::test && selects_by_name(flag)) {
      check.names.push_back(value());
    } else if (is_one_of(flag, {"-tags", "--tags", "-m"})) {
      check.suite = value();
    } else if (is_one_of(flag, {"--fix", "--write", "--autocorrect"})) {
      check.rewrites = true;
    } else if (is_one_of(flag, {"--check", "--dry-run", "-l"})) {
      check.rewrites = false;
    } else if (takes_value(flag) || (flag == "-p" && check.tool == "pytest")) {
      value();
    } else if (!word.starts_with('-') && flag == word) {
      add_target(check, word);
    }
  }
}

// From a name such as "test:e2e", "lint-fix" or ":app:testDebug".
std::optional<Check> check_of_task(std::string_view name) {
  std::string spaced;
  for (const char c : name) {
    if (is_upper(c)) spaced += ' ';
    spaced += is_alnum(c) ? to_lower(c) : ' ';
  }
  std::optional<CheckKind> kind;
  Check check;
  for (const std::string_view word : split(spaced, ' ')) {
    const std::optional<CheckKind> named = kind_of_verb(word);
    if (is_one_of(word, {"watch", "dev", "clean", "setup", "install"})) return std::nullopt;
    if (named && (!kind || kind == CheckKind::all) && word != "e2e") {
      kind = named;
    } else if (is_one_of(word, {"ci", "all", "full"})) {
      check.suite = "*";
    } else if (word == "fix") {
      check.rewrites = true;
    } else if (!is_one_of(word, {"check", "run", "unit", "coverage", "cov", "verbose"})) {
      check.suite += word;
    }
  }
  if (!kind && check.suite != "e2e") return std::nullopt;
  check.kind = kind.value_or(CheckKind::test);
  check.rewrites = check.rewrites || (kind == CheckKind::format && !contains(spaced, "check"));
  return check;
}

std::optional<Check> with_arguments(std::optional<Check> check, CheckWords words) {
  if (check) read_check_arguments(*check, words);
  return check;
}

Check check_of_tool(CheckKind kind, std::string_view tool, CheckWords words) {
  Check check{.kind = kind, .tool = std::string(tool), .rewrites = kind == CheckKind::format};
  read_check_arguments(check, words);
  return check;
}

std::optional<Check> check_of_subcommand(std::string_view program, CheckWords words) {
  // As in `python manage.py test`, `php artisan test` and `cargo +nightly test`.
  if (!words.empty() &&
      (is_one_of(file_name(words[0]), {"manage.py", "artisan"}) || words[0].starts_with('+')))
    words = words.subspan(1);
  if (words.empty()) return std::nullopt;
  const std::optional<CheckKind> kind = kind_of_verb(file_name(words[0]));
  if (!kind) return std::nullopt;
  // `cargo check` only compiles.
  return check_of_tool(kind == CheckKind::all ? CheckKind::build : *kind, program,
                       words.subspan(1));
}

std::optional<Check> check_of_runner(std::string_view program, CheckWords words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (is_task_runner(program) && (is_one_of(word, {"install", "i", "add", "remove", "why"}) ||
                                    (word == "ci" && program == "npm")))
      return std::nullopt;
    if (word.starts_with('-') || contains(word, "=") || contains(word, "/") || contains(word, "."))
      continue;
    const bool is_npm_test = word == "t" && is_one_of(program, {"npm", "pnpm"});
    std::optional<Check> check = check_of_task(is_npm_test ? "test" : word);
    if (!check) continue;
    if (!is_neutral_runner(program)) check->tool = program;
    // A workspace's package, as in `pnpm --filter web test`.
    if (at >= 2 && is_one_of(words[at - 2], {"--filter", "-F", "-w", "--workspace", "workspace",
                                             "-pl", "-C", "--cwd", "--prefix"}))
      add_target(*check, words[at - 1]);
    return with_arguments(check, words.subspan(at + 1));
  }
  const bool only_cleans = words.size() == 1 && words[0] == "clean";
  if (!is_build_system(program) || only_cleans) return std::nullopt;
  return check_of_tool(CheckKind::build, program, words);
}

// A goal of Maven or Gradle includes those before it, so `mvn package` runs every test.
void read_goals(Check& check, CheckWords words) {
  std::erase_if(check.targets, [](const std::string& word) {
    return is_one_of(word, {"clean", "compile", "test", "package", "verify", "install", "build"});
  });
  const bool runs_all_tests =
      has_any_of(words, {"test", "package", "verify", "install", "build"}) &&
      !has_any_of(words, {"-Dtest", "--tests"}) && !skips_tests(check.tool, words);
  if (check.kind == CheckKind::build && runs_all_tests) check.suite = "*";
}

std::optional<Check> check_of_program(std::string_view name, CheckWords words) {
  const std::string_view program = usual_name_of(name);
  if (only_asks(program, words)) return std::nullopt;
  if (program == "ruff" && !words.empty() && words[0] == "format")
    return check_of_tool(CheckKind::format, program, words);
  if (const std::optional<CheckKind> kind = kind_of_tool(program))
    return check_of_tool(*kind, program, words);
  if (program == "node" && std::ranges::count(words, "--test") > 0)
    return check_of_tool(CheckKind::test, program, words);
  if (has_subcommands(program)) return check_of_subcommand(program, words);
  if (is_build_system(program) || is_task_runner(program)) return check_of_runner(program, words);
  if (is_one_of(program, {"bash", "sh"}) && !words.empty())
    return check_of_program(file_name(words[0]), words.subspan(1));
  // A project's own script, such as run_tests.sh. `test` alone is the shell's.
  if (program.ends_with(".sh") || program == "lint")
    return with_arguments(check_of_task(program.substr(0, program.find('.'))), words);
  return std::nullopt;
}

// As in `docker compose exec web pytest`.
std::optional<Check> check_in_container(CheckWords words) {
  const auto verb = std::ranges::find_if(
      words, [](const std::string& word) { return word == "exec" || word == "run"; });
  for (auto word = verb; word != words.end(); ++word) {
    if (auto check = check_of_program(file_name(*word), {word + 1, words.end()})) return check;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Check> check_run_by(const shell::Invocation& invocation) {
  const CheckWords words = invocation.arguments;
  std::optional<Check> check;
  if (invocation.is_task) {
    if (only_asks(invocation.program, words)) return std::nullopt;
    check = with_arguments(check_of_task(invocation.program), words);
  } else if (is_one_of(invocation.program, {"docker", "docker-compose", "podman"})) {
    check = check_in_container(words);
  } else {
    check = check_of_program(invocation.program, words);
  }
  if (!check) return std::nullopt;
  const bool runs_tests = check->kind == CheckKind::test || check->kind == CheckKind::all;
  // To a formatter, a dry run is the check itself.
  if ((runs_tests || check->kind == CheckKind::build) && has_any_of(words, {"--dry-run"}))
    return std::nullopt;
  if (runs_tests && skips_tests(check->tool, words)) check->kind = CheckKind::build;
  if (is_jvm_build(check->tool)) read_goals(*check, words);
  check->folder = invocation.folder.value_or("");
  return check;
}

std::vector<Check> checks_in(std::string_view command) {
  std::vector<Check> checks;
  for (const shell::Invocation& invocation : shell::invocations(command)) {
    std::optional<Check> check = check_run_by(invocation);
    if (!check) continue;
    // An unwrapped task is one of mise's, which is neutral, or else a script of package.json.
    if (invocation.is_task && !contains(command, "mise ")) check->tool = "npm";
    checks.push_back(std::move(*check));
  }
  return checks;
}

}  // namespace annals
