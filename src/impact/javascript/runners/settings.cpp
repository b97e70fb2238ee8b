#include "impact/javascript/runners/settings.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/glob.hpp"
#include "impact/core/paths.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

// A path or a pattern in Jest's settings.
std::string jest_path(const RunnerSettings& suite, std::string text) {
  constexpr std::string_view mark = "<rootDir>";
  return text.starts_with(mark) ? text.replace(0, mark.size(), "/" + suite.root + "/.") : text;
}

void add_alias(const Value& find, const Value& targets, bool is_jest, RunnerSettings& suite) {
  try {
    if (!find.is_text() && find.kind != Value::Kind::regex)
      throw Error(ErrorCode::bad_input, "it is computed");
    const bool is_prefix = find.is_text() && !is_jest;
    const std::string end = find.text.ends_with('/') ? "()" : "(/|$)";
    const char* rest = find.text.ends_with('/') ? "/" : "$1";
    Alias alias{.find = Pattern(is_prefix ? "^" + Pattern::quote(find.text) + end : find.text),
                .replaces_whole = is_jest};
    for (const std::string& target : targets.texts())
      alias.targets.push_back(jest_path(suite, target) + (is_prefix ? rest : ""));
    suite.aliases.push_back(std::move(alias));
  } catch (const Error&) {
    suite.faults.emplace_back("an alias cannot be read");
  }
}

void add_alias_table(const Value& table, bool is_jest, RunnerSettings& suite) {
  if (table.is_set() && (!table.is_object() || table.is_partial))
    suite.faults.emplace_back("its aliases cannot be read");
  for (const std::string& key : table.keys)
    add_alias({Value::Kind::text, key}, table[key], is_jest, suite);
}

std::string jest_expression(const RunnerSettings& suite, const Value& expression) {
  constexpr std::string_view mark = "<rootDir>";
  std::string text = expression.text;
  if (const std::size_t at = text.find(mark); at != std::string::npos)
    text.replace(at, mark.size(), suite.root.empty() ? "^" : Pattern::quote("/" + suite.root));
  return text;
}

void read_jest_patterns(const Value& settings, RunnerSettings& suite) {
  add_test_globs(settings["testMatch"], "", suite);
  for (const Value& expression : settings["testRegex"].as_list()) {
    suite.has_usual_tests = expression.text.empty();
    if (expression.text.empty()) suite.faults.emplace_back("its patterns for tests cannot be read");
    if (!expression.text.empty()) suite.include.emplace_back(jest_expression(suite, expression));
  }
  for (const char* key : {"testPathIgnorePatterns", "modulePathIgnorePatterns"}) {
    for (const Value& expression : settings[key].as_list()) {
      if (!expression.text.empty()) suite.exclude.emplace_back(jest_expression(suite, expression));
    }
  }
}

}  // namespace

bool RunnerSettings::has_test(const std::string& path) const {
  if (listed) return std::ranges::binary_search(*listed, path);
  if (runner == nullptr) return false;
  const auto holds = [&](const std::string& place) { return is_under(path, place); };
  if (!test_folders.empty() && std::ranges::none_of(test_folders, holds)) return false;
  if (!type_tests.empty() && matches_any(type_tests, "/" + path)) return true;
  const bool is_usual = (has_usual_tests || (checks_types && is_type_test(path))) &&
                        is_named_as_script_test(path) && (holds(root) || !test_folders.empty());
  if (!is_usual && include.empty()) return false;
  const std::string from_top = "/" + path;
  return (is_usual || matches_any(include, from_top)) && !matches_any(exclude, from_top);
}

RunnerSettings blank_settings(const ScriptRunner* runner, std::string config,
                              const std::string& folder) {
  return {.runner = runner, .config = std::move(config), .folder = folder, .root = folder};
}

void read_jest_settings(const Value& settings, RunnerSettings& suite) {
  if (settings["rootDir"].is_text())
    suite.root = joined(suite.root, jest_path(suite, settings["rootDir"].text));
  if (settings["roots"].is_all_texts()) {
    for (const std::string& folder : settings["roots"].texts())
      suite.test_folders.push_back(joined(suite.root, jest_path(suite, folder)));
  }
  if (suite.test_folders.empty()) suite.test_folders = {suite.root};
  read_jest_patterns(settings, suite);
  add_alias_table(settings["moduleNameMapper"], true, suite);
  for (const char* key : {"setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown",
                          "snapshotSerializers", "snapshotResolver"})
    add_setup(settings[key], key, suite);
  std::vector<Value> tools = settings["transform"].items;
  for (const char* key : {"testEnvironment", "preset", "testRunner", "runner"})
    tools.push_back(settings[key]);
  for (const Value& tool : tools) {
    const std::string path =
        jest_path(suite, (tool.items.empty() ? tool : tool.items.front()).text);
    if (is_relative(path) || path.starts_with('/')) suite.outer_setup.push_back(path);
  }
  if (settings["resolver"].is_set()) suite.faults.emplace_back("it has a resolver of its own");
  for (const char* key : {"modulePaths", "moduleDirectories"}) {
    for (const std::string& folder : settings[key].texts())
      suite.module_folders.push_back(joined(suite.root, jest_path(suite, folder)));
  }
  suite.mocks_all = settings["automock"].is_set();
}

void read_vitest_settings(const Value& settings, RunnerSettings& suite) {
  if (settings["root"].is_text()) suite.root = joined(suite.root, settings["root"].text);
  const std::string folder = joined(suite.root, settings["dir"].text);
  if (settings["dir"].is_text()) suite.test_folders = {folder};
  for (const std::string& glob : settings["typecheck"]["include"].texts())
    suite.type_tests.push_back(glob_from(folder, glob));
  suite.checks_types = settings["typecheck"].is_set();
  add_test_globs(settings["include"], folder, suite);
  for (const std::string& glob : settings["exclude"].texts()) {
    if (!contains(glob, "!(")) suite.exclude.push_back(glob_from(folder, with_contents(glob)));
  }
  if (!settings["includeSource"].as_list().empty())
    suite.faults.emplace_back("it has tests inside its sources");
  for (const char* key : {"setupFiles", "globalSetup", "snapshotSerializers"})
    add_setup(settings[key], key, suite);
  for (const char* key : {"environment", "runner"}) {
    if (is_relative(settings[key].text)) suite.outer_setup.push_back(settings[key].text);
  }
}

void read_vite_aliases(const Value& aliases, RunnerSettings& suite) {
  if (aliases.kind != Value::Kind::list) {
    add_alias_table(aliases, false, suite);
    return;
  }
  for (const Value& alias : aliases.items)
    add_alias(alias["find"], alias["replacement"], false, suite);
}

void add_test_globs(const Value& globs, const std::string& folder, RunnerSettings& suite) {
  if (globs.is_set()) suite.has_usual_tests = !globs.is_all_texts();
  if (!globs.is_all_texts()) suite.faults.emplace_back("its patterns for tests cannot be read");
  for (const std::string& glob : globs.texts()) {
    const bool is_negative = glob.starts_with('!');
    (is_negative ? suite.exclude : suite.include)
        .push_back(glob_from(folder, jest_path(suite, glob.substr(is_negative ? 1 : 0))));
  }
}

void add_setup(const Value& files, std::string_view name, RunnerSettings& suite) {
  if (!files.is_all_texts()) suite.faults.push_back(std::string(name) + " cannot be read");
  const bool is_in_tests = name.starts_with("setupFiles");
  for (const std::string& file : files.texts())
    (is_in_tests ? suite.setup : suite.outer_setup).push_back(jest_path(suite, file));
}

}  // namespace annals::impact
