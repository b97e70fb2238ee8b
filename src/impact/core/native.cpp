// Starting a runner, and asking it what it would run.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "impact/core/paths.hpp"
#include "impact/core/suites.hpp"

namespace annals::impact {
namespace {

constexpr std::int64_t native_limit_ms = 5 * minute_ms;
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

// The runner finds the others by itself.
bool names_settings(const Suite& suite) {
  const std::string_view name = file_name(suite.config);
  return !name.empty() && suite.runner != Runner::pytest && name != "package.json" &&
         !contains(name, ".workspace.") && !contains(name, ".projects.");
}

// With absolute paths turned into paths from the top, which start with a slash.
std::string output_of(const Tree& tree, const Suite& suite, std::vector<std::string> words) {
  std::vector<std::string> variables = tree.environment().entries();
  variables.insert(variables.begin(), "PYTHONDONTWRITEBYTECODE=1");
  const Captured run =
      capture({std::move(words), Environment(variables), tree.top() + "/" + suite.folder},
              Stop().within(native_limit_ms));
  constexpr int pytest_found_none = 5;
  if (run.status != 0 && (suite.runner != Runner::pytest || run.status != pytest_found_none))
    throw Error(ErrorCode::io, fmt::format("{} could not list its tests (exit status {})",
                                           name_of(suite.runner), run.status));
  std::string text;
  std::string_view rest = run.output;
  for (std::size_t at = rest.find(tree.top()); at != std::string_view::npos;
       at = rest.find(tree.top())) {
    text += rest.substr(0, at);
    rest.remove_prefix(at + tree.top().size());
    if (!rest.starts_with('/')) text += '/';
  }
  return text.append(rest);
}

Value answer_in(const std::string& output, std::size_t start, Runner runner) {
  Value answer = read_data(std::string_view(output).substr(std::min(start, output.size())));
  if (!answer.is_object())
    throw Error(ErrorCode::io, fmt::format("{} did not answer in JSON", name_of(runner)));
  return answer;
}

std::vector<Suite> ask_vitest(const Tree& tree, const Suite& blank) {
  std::vector<std::string> words{"node", "--input-type=module", "-e", vitest_script};
  if (names_settings(blank)) words.push_back(tree.top() + "/" + blank.config);
  const std::string output = output_of(tree, blank, words);
  const Value answer =
      answer_in(output, std::min(output.rfind(answer_mark), output.size()) + answer_mark.size(),
                blank.runner);
  std::vector<std::string> tests;
  for (const std::string& path : answer["tests"].texts()) tests.push_back(joined("", path));
  std::ranges::sort(tests);
  std::vector<Suite> suites;
  for (const Value& project : answer["projects"].items) {
    Suite& suite = suites.emplace_back(blank);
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
std::vector<Suite> ask_jest(const Tree& tree, const Suite& blank) {
  std::vector<std::string> words = command_for(tree, blank);
  words.emplace_back("--showConfig");
  const std::string output = output_of(tree, blank, words);
  const Value answer =
      answer_in(output, output.rfind('{', output.find("\"configs\"")), blank.runner);
  std::vector<Suite> suites;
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

std::vector<Suite> ask_pytest(const Tree& tree, Suite suite) {
  std::vector<std::string> words = command_for(tree, suite);
  words.insert(words.end(),
               {"--collect-only", "--verbosity=-1", "-p", "no:cacheprovider", "--rootdir=."});
  const std::string output = output_of(tree, suite, words);
  std::vector<std::string>& tests = suite.listed.emplace();
  for (const std::string_view line : split(output, '\n')) {
    if (contains(line, "::") && !line.starts_with(' '))
      tests.push_back(joined(suite.folder, line.substr(0, line.find("::"))));
  }
  std::ranges::sort(tests);
  suite.faults.clear();
  return {suite};
}

std::string find_program(const Tree& tree, const std::string& folder, const std::string& name) {
  std::vector<std::string> places;
  for (std::string above = tree.top() + "/" + folder; !above.empty();
       above = parent_folder(above)) {
    places.push_back(above + "/node_modules/.bin");
    if (is_within(above, tree.top())) places.push_back(above + "/.venv/bin");
  }
  for (const std::string_view place : split(tree.environment().get("PATH"), ':'))
    places.emplace_back(place);
  for (std::string& place : places) {
    if (place.starts_with('/') && stamp_of_file(place.append("/").append(name))) return place;
  }
  throw Error(ErrorCode::not_found, name + " is not installed here",
              "install it, or set impact.runner in annals.toml");
}

}  // namespace

std::vector<std::string> command_for(const Tree& tree, const Suite& suite) {
  if (suite.runner == Runner::unknown)
    throw Error(ErrorCode::not_found, "no test runner was recognised",
                R"(name one in annals.toml: [impact] runner = ["npx", "ava"])");
  std::vector<std::string> words{
      find_program(tree, suite.folder, std::string(name_of(suite.runner)))};
  if (suite.runner == Runner::vitest) words.emplace_back("run");
  if (suite.runner == Runner::playwright) words.emplace_back("test");
  if (suite.runner == Runner::node) words.emplace_back("--test");
  if (names_settings(suite))
    words.insert(words.end(), {"--config", tree.top() + "/" + suite.config});
  return words;
}

std::vector<Suite> ask_runner(const Tree& tree, const Suite& known) {
  if (known.runner == Runner::pytest) return ask_pytest(tree, known);
  const Suite blank{known.runner, known.config, known.folder, known.folder};
  return known.runner == Runner::jest ? ask_jest(tree, blank) : ask_vitest(tree, blank);
}

}  // namespace annals::impact
