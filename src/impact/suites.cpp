#include "impact/suites.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "impact/glob.hpp"
#include "impact/paths.hpp"

namespace annals::impact {
namespace {

// A path or a pattern in Jest's settings.
std::string jest_path(const Suite& suite, std::string text) {
  constexpr std::string_view mark = "<rootDir>";
  return text.starts_with(mark) ? text.replace(0, mark.size(), "/" + suite.root + "/.") : text;
}

bool is_all_known(const Value& list) { return list.texts().size() == list.as_list().size(); }

Pattern glob_from(std::string_view folder, std::string_view glob) {
  return compile_glob("/" + joined(escaped_for_glob(folder), glob));
}

void add_setup(const Value& files, const char* name, Suite& suite) {
  if (!is_all_known(files)) suite.faults.push_back(std::string(name) + " cannot be read");
  for (const std::string& file : files.texts()) suite.setup.push_back(jest_path(suite, file));
}

void add_alias(const Value& find, const Value& targets, bool is_jest, Suite& suite) {
  try {
    if (!find.is_text() && find.kind != Value::Kind::regex)
      throw Error(ErrorCode::bad_input, "it is computed");
    const bool is_prefix = find.is_text() && !is_jest;
    const std::string end = find.text.ends_with('/') ? "()" : "(/|$)";
    const char* rest = find.text.ends_with('/') ? "/" : "$1";
    Alias alias{
        Pattern(is_prefix ? "^" + Pattern::quote(find.text) + end : find.text), {}, is_jest};
    for (const std::string& target : targets.texts())
      alias.targets.push_back(jest_path(suite, target) + (is_prefix ? rest : ""));
    suite.aliases.push_back(std::move(alias));
  } catch (const Error&) {
    suite.faults.emplace_back("an alias cannot be read");
  }
}

void add_alias_table(const Value& table, bool is_jest, Suite& suite) {
  if (table.is_set() && (!table.is_object() || table.is_partial))
    suite.faults.emplace_back("its aliases cannot be read");
  for (const std::string& key : table.keys)
    add_alias({Value::Kind::text, key}, table[key], is_jest, suite);
}

void add_test_globs(const Value& globs, const std::string& folder, Suite& suite) {
  if (globs.is_set()) suite.has_usual_tests = !is_all_known(globs);
  if (!is_all_known(globs)) suite.faults.emplace_back("its patterns for tests cannot be read");
  for (const std::string& glob : globs.texts()) {
    const bool is_negative = glob.starts_with('!');
    (is_negative ? suite.exclude : suite.include)
        .push_back(glob_from(folder, jest_path(suite, glob.substr(is_negative ? 1 : 0))));
  }
}

std::string jest_expression(const Suite& suite, const Value& expression) {
  constexpr std::string_view mark = "<rootDir>";
  std::string text = expression.text;
  if (const std::size_t at = text.find(mark); at != std::string::npos)
    text.replace(at, mark.size(), suite.root.empty() ? "^" : Pattern::quote("/" + suite.root));
  return text;
}

bool has_any_key(const Value& object, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(object.keys,
                             [&](const std::string& key) { return is_among(key, keys); });
}

// Reads a file of settings that is code. Any object with a runner's keys counts, however it is
// put to use, so that conditions and helper functions can only add to what is found.
class ScriptSettings {
 public:
  ScriptSettings(const Suite& blank, std::string text, std::vector<Suite>& suites)
      : blank_(&blank),
        text_(std::move(text)),
        tokens_(lex_script(text_, false)),
        values_(tokens_, blank.config),
        suites_(&suites),
        common_(blank) {}

  void read() {
    common_.runner = Runner::unknown;
    const std::size_t before = suites_->size();
    for (std::size_t at = 0; at < tokens_.all.size(); ++at) {
      if (tokens_[at].is("{") && is_expression(at)) read_object(values_.at(at), at);
      const bool is_assigned =
          tokens_[at - 1].is(".") &&
          (tokens_[at + 1].is("=") || tokens_[at + 1].is("[") || tokens_[at + 2].is("push"));
      if (is_assigned && is_among(tokens_[at].text, {"alias", "moduleNameMapper", "setupFiles",
                                                     "setupFilesAfterEnv", "include", "testMatch"}))
        common_.faults.push_back(std::string(tokens_[at].text) + " cannot be read");
    }
    if (suites_->size() == before && !file_name(blank_->config).starts_with("vite."))
      suites_->push_back(*blank_);
    suites_->push_back(common_);
  }

 private:
  [[nodiscard]] bool is_expression(std::size_t at) const {
    return at == 0 || is_among(tokens_[at - 1].text,
                               {"=", "(", ",", ":", "[", "?", "default", "return", "&", "|"});
  }

  // A constant that is only spread into others is no project of its own.
  [[nodiscard]] bool is_only_spread(std::size_t open) const {
    if (!tokens_[open - 1].is("=") || !tokens_[open - 3].is("const") ||
        tokens_[open - 4].is("export"))
      return false;
    for (std::size_t at = open; at < tokens_.all.size(); ++at) {
      if (tokens_[at].is(tokens_[open - 2].text) && !tokens_[at - 1].is("...")) return false;
    }
    return true;
  }

  void read_object(const Value& object, std::size_t open) {
    for (const char* key : {"jsxImportSource", "importSource"}) {
      if (object[key].is_text()) common_.jsx_sources.push_back(object[key].text);
    }
    if (blank_->runner == Runner::unknown) return;
    const bool names_folders =
        !object["projects"].texts().empty() || !object["workspace"].texts().empty();
    if (names_folders) suites_->push_back(*blank_);
    Suite suite = *blank_;
    if (blank_->runner == Runner::jest) {
      if (!has_any_key(object,
                       {"testMatch", "testRegex", "roots", "displayName", "testEnvironment",
                        "preset", "testPathIgnorePatterns", "moduleNameMapper", "setupFiles",
                        "setupFilesAfterEnv", "globalSetup", "transform", "modulePaths",
                        "moduleDirectories", "automock", "resolver", "rootDir"}) ||
          is_only_spread(open) || tokens_[open - 1].is(":"))
        return;
      read_jest_settings(object, suite);
    } else {
      if (object["root"].is_text()) suite.root = joined(suite.root, object["root"].text);
      read_vite_aliases(object["alias"], common_);
      if (!object["test"].is_set() || object["test"].kind == Value::Kind::regex) return;
      if (!object["test"].is_object())
        common_.faults.emplace_back("its test settings cannot be read");
      read_vitest_settings(object["test"], suite);
    }
    suites_->push_back(std::move(suite));
  }

  const Suite* blank_;
  std::string text_;
  Tokens tokens_;
  Evaluator values_;
  std::vector<Suite>* suites_;
  Suite common_;
};

void read_settings_file(const Tree& tree, FileId file, const Suite& blank,
                        std::vector<Suite>& suites) {
  const std::string text = tree.read(file).value_or("");
  ScriptSettings(blank, text, suites).read();
  // Settings are often shared between packages.
  const Tokens tokens = lex_script(text, false);
  for (std::size_t at = 0; at < tokens.all.size() && blank.runner != Runner::unknown; ++at) {
    if (tokens[at].kind != TokenKind::string || !is_relative(tokens[at].text) ||
        !(tokens[at - 1].is("from") || tokens[at - 2].is("require") || tokens[at - 2].is("preset")))
      continue;
    std::string path = joined(folder_of(tree.paths()[file]), tokens[at].text);
    if (is_script(path)) path.resize(path.size() - extension_of(path).size());
    for (const FileId shared : tree.with_stem(path)) {
      Suite borrowed = blank;
      borrowed.config = tree.paths()[shared];
      std::vector<Suite> found;
      ScriptSettings(borrowed, tree.read(shared).value_or(""), found).read();
      for (Suite& suite : found) {
        suite.config = blank.config;
        // It adds tests only where it names them.
        if (suite.include.empty()) suite.runner = Runner::unknown;
        suites.push_back(std::move(suite));
      }
    }
  }
}

Runner runner_of_config(std::string_view name) {
  if (name.starts_with("vite")) return Runner::vitest;
  return name.starts_with("jest.") ? Runner::jest : Runner::unknown;
}

void guarded(const Suite& blank, std::vector<Suite>& suites, const auto& read) {
  try {
    read();
  } catch (const Error&) {
    suites.push_back(blank);
    suites.back().faults.emplace_back("one of its patterns cannot be read");
  }
}

}  // namespace

std::string_view name_of(Runner runner) {
  constexpr std::array names{"unknown", "vitest", "jest", "pytest", "playwright", "mocha", "node"};
  return names.at(static_cast<std::size_t>(runner));
}

bool Suite::has_test(const std::string& path) const {
  if (listed) return std::ranges::binary_search(*listed, path);
  if (runner == Runner::unknown || is_python(path) != (runner == Runner::pytest)) return false;
  const auto holds = [&](const std::string& place) { return is_under(path, place); };
  if (!test_folders.empty() && std::ranges::none_of(test_folders, holds)) return false;
  const bool is_usual = (has_usual_tests || (checks_types && is_type_test(path))) &&
                        has_test_name(path) && (holds(root) || !test_folders.empty());
  if (!is_usual && include.empty()) return false;
  const std::string from_top = "/" + path;
  return (is_usual || matches_any(include, from_top)) && !matches_any(exclude, from_top);
}

void read_jest_settings(const Value& settings, Suite& suite) {
  if (settings["rootDir"].is_text())
    suite.root = joined(suite.root, jest_path(suite, settings["rootDir"].text));
  if (is_all_known(settings["roots"])) {
    for (const std::string& folder : settings["roots"].texts())
      suite.test_folders.push_back(joined(suite.root, jest_path(suite, folder)));
  }
  if (suite.test_folders.empty()) suite.test_folders = {suite.root};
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
    if (is_relative(path) || path.starts_with('/')) suite.setup.push_back(path);
  }
  if (settings["resolver"].is_set()) suite.faults.emplace_back("it has a resolver of its own");
  for (const char* key : {"modulePaths", "moduleDirectories"}) {
    for (const std::string& folder : settings[key].texts())
      suite.module_folders.push_back(joined(suite.root, jest_path(suite, folder)));
  }
  suite.mocks_all = settings["automock"].is_set();
}

void read_vitest_settings(const Value& settings, Suite& suite) {
  if (settings["root"].is_text()) suite.root = joined(suite.root, settings["root"].text);
  const std::string folder = joined(suite.root, settings["dir"].text);
  if (settings["dir"].is_text()) suite.test_folders = {folder};
  suite.checks_types = settings["typecheck"].is_set();
  add_test_globs(settings["include"], folder, suite);
  for (const std::string& glob : settings["exclude"].texts()) {
    if (!contains(glob, "!(")) suite.exclude.push_back(glob_from(folder, glob + "{,/**}"));
  }
  if (!settings["includeSource"].as_list().empty())
    suite.faults.emplace_back("it has tests inside its sources");
  for (const char* key : {"setupFiles", "globalSetup", "snapshotSerializers"})
    add_setup(settings[key], key, suite);
  for (const char* key : {"environment", "runner"}) {
    if (is_relative(settings[key].text)) suite.setup.push_back(settings[key].text);
  }
}

void read_vite_aliases(const Value& aliases, Suite& suite) {
  if (aliases.kind != Value::Kind::list) {
    add_alias_table(aliases, false, suite);
    return;
  }
  for (const Value& alias : aliases.items)
    add_alias(alias["find"], alias["replacement"], false, suite);
}

std::vector<Suite> read_script_suites(const Tree& tree, const Packages& packages) {
  std::vector<Suite> suites;
  for (FileId file = 0; file < tree.paths().size(); ++file) {
    const std::string& path = tree.paths()[file];
    const std::string_view name = file_name(path);
    const bool is_settings =
        (config_kind_of(path) == ConfigKind::of_runner && !contains(name, "setup")) ||
        name == ".babelrc" || name == ".swcrc";
    if (!is_settings || tree.is_deleted(file)) continue;
    const std::string folder = packages.folder_holding(path);
    Suite blank{runner_of_config(name), path, folder, folder};
    guarded(blank, suites, [&] { read_settings_file(tree, file, blank, suites); });
    if (blank.runner == Runner::unknown || folder_of(path) == folder) continue;
    // Its paths may be from its own folder too, depending on how the runner is started.
    blank.root = folder_of(path);
    guarded(blank, suites, [&] { read_settings_file(tree, file, blank, suites); });
  }
  for (const Package& package : packages.all()) {
    Suite suite{Runner::jest, joined(package.folder, "package.json"), package.folder,
                package.folder};
    std::vector<Value> projects = package.manifest["jest"]["projects"].as_list();
    if (package.manifest["jest"].is_object()) projects.push_back(package.manifest["jest"]);
    for (const Value& project : projects) {
      guarded(suite, suites, [&] {
        Suite own = suite;
        read_jest_settings(project, own);
        suites.push_back(std::move(own));
      });
    }
  }
  return suites;
}

}  // namespace annals::impact
