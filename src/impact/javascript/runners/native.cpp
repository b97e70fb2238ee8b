// Asks Jest and Vitest what they would run.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/javascript/evaluator.hpp"
#include "impact/javascript/runners/settings.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

constexpr std::string_view answer_mark = "annals-answer:";

// `vitest list` does not tell the settings, and a second command would load them again.
constexpr const char* vitest_script = R"js(
const { createVitest } = await import("vitest/node");
const vitest = await createVitest("test", { watch: false, config: process.argv[1] });
const found = await (vitest.globTestSpecifications ?? vitest.globTestFiles).call(vitest);
const projects = vitest.projects.map((project) => ({
  root: project.config.root,
  setupFiles: [project.config.setupFiles, project.config.globalSetup].flat().filter(Boolean),
  alias: (project.vite ?? project.server).config.resolve.alias.map(({ find, replacement }) =>
    ({ find: typeof find === "string" ? find : undefined, pattern: find.source, replacement })),
}));
const tests = found.map((test) => test.moduleId ?? test[1]);
process.stdout.write(`\nannals-answer:${JSON.stringify({ tests, projects })}\n`, () => process.exit(0));
)js";

Value answer_in(const std::string& output, std::size_t start, const ScriptRunner* runner) {
  Value answer = read_data(std::string_view(output).substr(std::min(start, output.size())));
  if (!answer.is_object())
    throw Error(ErrorCode::io, fmt::format("{} did not answer in JSON", runner->name()));
  return answer;
}

std::vector<RunnerSettings> ask_vitest(const Tree& tree, const RunnerSettings& blank) {
  std::vector<std::string> words{"node", "--input-type=module", "-e", vitest_script};
  if (contains(blank.config, ".config.")) words.push_back(tree.top() + "/" + blank.config);
  const std::string output = ask_runner(tree, blank.suite(), {words});
  const Value answer =
      answer_in(output, std::min(output.rfind(answer_mark), output.size()) + answer_mark.size(),
                blank.runner);
  std::vector<std::string> tests;
  for (const std::string& path : answer["tests"].texts()) tests.push_back(joined("", path));
  std::ranges::sort(tests);
  std::vector<RunnerSettings> suites;
  for (const Value& project : answer["projects"].items) {
    RunnerSettings& suite = suites.emplace_back(blank);
    read_vitest_settings(project, suite);
    suite.listed = tests;
    for (const Value& alias : project["alias"].items) {
      const Value find = alias["pattern"].is_text()
                             ? Value{Value::Kind::regex, alias["pattern"].text}
                             : alias["find"];
      read_vite_aliases({.kind = Value::Kind::list,
                         .items = {{.kind = Value::Kind::object,
                                    .keys = {"find", "replacement"},
                                    .items = {find, alias["replacement"]}}}},
                        suite);
    }
  }
  return suites;
}

// Its evaluated patterns name its tests, so --listTests need not load the settings again.
std::vector<RunnerSettings> ask_jest(const Tree& tree, const RunnerSettings& blank) {
  Launch launch = blank.runner->commands_of(tree, blank.suite()).front();
  launch.words.emplace_back("--showConfig");
  const std::string output = ask_runner(tree, blank.suite(), launch);
  const Value answer =
      answer_in(output, output.rfind('{', output.find("\"configs\"")), blank.runner);
  std::vector<RunnerSettings> suites;
  for (Value project : answer["configs"].items) {
    Value aliases{Value::Kind::object};
    for (const Value& pair : project["moduleNameMapper"].items) {
      aliases.keys.push_back(pair.items.at(0).text);
      aliases.items.push_back(pair.items.at(1));
    }
    Value transforms{Value::Kind::object};
    for (const Value& rule : project["transform"].items)
      transforms.items.push_back(rule.items.at(1));
    project.keys.insert(project.keys.end(), {"moduleNameMapper", "transform"});
    project.items.insert(project.items.end(), {aliases, transforms});
    read_jest_settings(project, suites.emplace_back(blank));
  }
  return suites;
}

}  // namespace

std::vector<RunnerSettings> ask_for_settings(const Tree& tree, const RunnerSettings& known) {
  const RunnerSettings blank = blank_settings(known.runner, known.config, known.folder);
  return known.runner == &runners::jest() ? ask_jest(tree, blank) : ask_vitest(tree, blank);
}

}  // namespace annals::impact
