#include "impact/javascript/runners/runners.hpp"

#include <fmt/core.h>

#include <array>

#include "base/json.hpp"
#include "base/os/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

constexpr std::int64_t max_runner_report_bytes = std::int64_t{1} << 30;

// Jest and Vitest write the same report.
class ReportingRunner : public ScriptRunner {
 public:
  using ScriptRunner::ScriptRunner;

  [[nodiscard]] bool finds_tests() const override { return true; }
  [[nodiscard]] std::set<std::string> failures(const Batch& batch,
                                               std::string_view /*output*/) const override {
    std::set<std::string> failed;
    if (!exists(report_of(batch))) return failed;
    json::Parser parser;
    const std::string& top = batch.tree->top();
    const json::Value report =
        parser.parse(read_file(report_of(batch), max_runner_report_bytes)).root;
    for (const json::Value file : report["testResults"].items()) {
      const std::string_view path = file["name"].text();
      if (file["status"].text() == "failed" && is_within(path, top))
        failed.insert(joined("", path.substr(top.size())));
    }
    return failed;
  }

 protected:
  [[nodiscard]] static std::string report_of(const Batch& batch) {
    return batch.scratch + "/report.json";
  }
  [[nodiscard]] bool takes_settings() const override { return true; }
};

// A part of the tests cannot meet a threshold of coverage, so both are told to measure none.
class Jest final : public ReportingRunner {
 public:
  Jest()
      : ReportingRunner({.program = "jest",
                         .valued_flags =
                             "--rootDir --roots --projects --env --setupFiles --setupFilesAfterEnv "
                             "--testPathIgnorePatterns --reporters"}) {}

 private:
  [[nodiscard]] std::vector<std::string> arguments(const Batch& batch) const override {
    std::vector<std::string> words{"--json", "--outputFile=" + report_of(batch), "--coverage=false",
                                   "--passWithNoTests"};
    if (!batch.is_whole) words.emplace_back("--runTestsByPath");
    std::ranges::copy(test_arguments(batch), std::back_inserter(words));
    return words;
  }
};

class Vitest final : public ReportingRunner {
 public:
  Vitest()
      : ReportingRunner(
            {.program = "vitest",
             .valued_flags =
                 "--root -r --dir --project --exclude --workspace --environment --mode"}) {}

 private:
  [[nodiscard]] std::vector<std::string> arguments(const Batch& batch) const override {
    std::vector<std::string> words{"--run",
                                   "--passWithNoTests",
                                   "--coverage.enabled=false",
                                   "--reporter=default",
                                   "--reporter=json",
                                   "--outputFile.json=" + report_of(batch)};
    std::ranges::copy(test_arguments(batch), std::back_inserter(words));
    return words;
  }
};

class Playwright final : public ScriptRunner {
 public:
  Playwright()
      : ScriptRunner({.program = "playwright", .mark = "test", .valued_flags = "--project"}) {}
  [[nodiscard]] bool drives_browser() const override { return true; }

 private:
  [[nodiscard]] bool takes_settings() const override { return true; }
  // It takes patterns.
  [[nodiscard]] std::vector<std::string> arguments(const Batch& batch) const override {
    std::vector<std::string> words = test_arguments(batch);
    for (std::string& word : words) word = Pattern::quote(word);
    return words;
  }
};

class Mocha final : public ScriptRunner {
 public:
  Mocha()
      : ScriptRunner(
            {.program = "mocha",
             .valued_flags =
                 "--require -r --import --loader --config --package --file --ignore --exclude "
                 "--reporter -R --ui -u --grep -g --fgrep -f --extension",
             .default_tests = "test",
             .settings_files =
                 ".mocharc.cjs .mocharc.js .mocharc.yaml .mocharc.yml .mocharc.jsonc .mocharc.json",
             .tests_key = "spec"}) {}
  [[nodiscard]] bool records_files_apart() const override { return true; }
};

class PackageScript final : public ScriptRunner {
 public:
  PackageScript() : ScriptRunner({.program = "npm", .mark = "test"}) {}
  [[nodiscard]] bool finds_tests() const override { return true; }
  // Runners take this variable to mean that they must not watch for changes.
  [[nodiscard]] std::vector<Launch> launches(const Batch& batch) const override {
    return {{{find_program(*batch.tree, batch.suite->folder, "npm"), "test"},
             {"CI=true", "npm_config_update_notifier=false"}}};
  }
};

constexpr RunnerTraits node_traits{
    .program = "node",
    .mark = "--test",
    .valued_flags =
        "--require -r --import --loader --experimental-loader --env-file --conditions -C "
        "--test-reporter --test-reporter-destination --test-name-pattern --test-global-setup",
    .default_tests = "**/{*[._-]test,test-*,test}.?(c|m)[jt]s **/test/**/*.?(c|m)[jt]s"};

}  // namespace

std::vector<std::string_view> words_of_list(std::string_view list) {
  return list.empty() ? std::vector<std::string_view>() : split(list, ' ');
}

std::vector<Launch> ScriptRunner::commands_of(const Tree& tree, const Suite& suite) const {
  const std::string_view settings = file_name(suite.config);
  // The runner finds these by itself.
  const bool names_settings = takes_settings() && !settings.empty() && settings != "package.json" &&
                              !contains(settings, ".workspace.") &&
                              !contains(settings, ".projects.");
  std::string path = "PATH=";
  any_folder_above(suite.folder + "/", [&](std::string_view folder) {
    path += fmt::format("{}/{}:", tree.top(), joined(folder, "node_modules/.bin"));
    return false;
  });
  std::vector<Launch> commands = suite.starts;
  for (auto& [words, variables] : commands) {
    if (words.empty()) words.emplace_back(traits_.program);
    if (words.size() == 1 && !traits_.mark.empty()) words.emplace_back(traits_.mark);
    words.front() = contains(words.front(), "/")
                        ? fmt::format("{}/{}", tree.top(), joined(suite.folder, words.front()))
                        : find_program(tree, suite.folder, words.front(), {"node_modules/.bin"});
    if (names_settings) words.insert(words.end(), {"--config", tree.top() + "/" + suite.config});
    variables.push_back(path + std::string(tree.environment().get("PATH")));
  }
  return commands;
}

std::vector<Launch> ScriptRunner::launches(const Batch& batch) const {
  return around_starts({.starts = commands_of(*batch.tree, *batch.suite)}, {}, arguments(batch));
}

namespace runners {

const ScriptRunner& vitest() {
  static const Vitest runner;
  return runner;
}

const ScriptRunner& jest() {
  static const Jest runner;
  return runner;
}

const ScriptRunner& playwright() {
  static const Playwright runner;
  return runner;
}

const ScriptRunner& mocha() {
  static const Mocha runner;
  return runner;
}

const ScriptRunner& node() {
  static const ScriptRunner runner(node_traits);
  return runner;
}

const ScriptRunner& borp() {
  static const ScriptRunner runner(
      {.program = "borp",
       .valued_flags = "--ignore -i --reporter -r --coverage-exclude -X",
       .default_tests = "**/*.test.?(c|m)[jt]s",
       .settings_files = ".borp.yaml .borp.yml",
       .tests_key = "files"});
  return runner;
}

const ScriptRunner& npm() {
  static const PackageScript runner;
  return runner;
}

std::span<const ScriptRunner* const> all() {
  static const std::array plain{
      ScriptRunner(
          {.program = "ava",
           .valued_flags = "--config",
           .default_tests = "{,src/,source/}test.?(c|m)[jt]s **/{test-*,*.spec,*.test}.?(c|m)[jt]s "
                            "**/{test,tests,__tests__}/**/*.?(c|m)[jt]s",
           .ignored = "**/_[!_]* **/{helper,helpers,fixture,fixtures,__helpers__,__fixtures__}",
           .settings_files = "ava.config.js ava.config.cjs ava.config.mjs",
           .tests_key = "files"}),
      ScriptRunner({.program = "tap",
                    .valued_flags = "--before --after --node-arg --exclude",
                    .default_tests = "**/{test,tests,__test__,__tests__}/**/*.?(c|m)[jt]s?(x) "
                                     "**/{*.,}{test,tests,spec}.?(c|m)[jt]s?(x)",
                    .ignored = "**/{fixture,fixtures,dist}",
                    .settings_files = ".taprc",
                    .tests_key = "files"}),
      ScriptRunner({.program = "jasmine",
                    .valued_flags = "--config --require --helper",
                    .default_tests = "spec/**/*[sS]pec.?(c|m)[jt]s"}),
      ScriptRunner(
          {.program = "tape", .valued_flags = "--require -r", .default_tests = "test/*.js"}),
      ScriptRunner({.program = "bun",
                    .mark = "test",
                    .valued_flags = "--preload",
                    .default_tests = "**/*[._]{test,spec}.?(c|m)[jt]s?(x)"}),
      ScriptRunner({.program = "tsx",
                    .mark = node_traits.mark,
                    .valued_flags = node_traits.valued_flags,
                    .default_tests = node_traits.default_tests}),
      ScriptRunner({.program = "tstyche",
                    .valued_flags = "--config --tsconfig",
                    .default_tests = "**/*.tst.* **/{__typetests__,typetests}/*.test.*",
                    .settings_files = "tstyche.json tstyche.config.json",
                    .tests_key = "testFileMatch",
                    .checks_types = true})};
  static const std::vector<const ScriptRunner*> list = [] {
    std::vector<const ScriptRunner*> found{&vitest(), &jest(), &mocha(), &borp(), &node()};
    for (const ScriptRunner& runner : plain) found.push_back(&runner);
    found.push_back(&playwright());
    return found;
  }();
  return list;
}

}  // namespace runners
}  // namespace annals::impact
