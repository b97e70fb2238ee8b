// The tests of runners that are given paths, or have simple settings: Mocha, Node's own and their
// kin, and Playwright.
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "impact/core/glob.hpp"
#include "impact/core/paths.hpp"
#include "impact/javascript/evaluator.hpp"
#include "impact/javascript/runners/settings.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

// The object that a script exports, or the content of a JSON or YAML file.
Value settings_in(const std::string& path, const std::string& text) {
  if (contains(extension_of(path), ".json")) return read_data(text);
  if (!is_script(path)) return read_yaml(text);
  const Tokens tokens = lex_script(text, false);
  for (std::size_t at = 0; at < tokens.all.size(); ++at) {
    const bool is_default = tokens[at].is("export") && tokens[at + 1].is("default");
    if (is_default || (tokens[at].is("exports") && tokens[at + 1].is("=")))
      return Evaluator(tokens, path).at(at + 2);
  }
  return {};
}

class PlainSettingsReader {
 public:
  PlainSettingsReader(const Tree& tree, const Package& package, const RunnerCall& call)
      : tree_(&tree),
        call_(&call),
        traits_(&call.runner->traits()),
        file_(package.manifest[call.runner->name()]),
        settings_{.runner = call.runner,
                  .config = call.config,
                  .folder = call.folder,
                  .root = call.folder,
                  .starts = {call.start},
                  .is_main = call.is_main,
                  .has_usual_tests = false,
                  .checks_types = traits_->checks_types} {}

  RunnerSettings read() {
    read_settings_file();
    std::vector<std::string> paths = call_->paths;
    const std::vector<std::string> named = file_[traits_->tests_key].texts();
    // These two add their settings' tests to any that they are given.
    const bool adds = call_->runner == &runners::mocha() || call_->runner == &runners::borp();
    if (paths.empty() || adds) paths.insert(paths.end(), named.begin(), named.end());
    for (const std::string& pattern : option({"--pattern", "-p"}, "pattern")) {
      if (call_->runner == &runners::borp()) paths.push_back(pattern);
    }
    if (std::ranges::all_of(paths, [](const std::string& path) { return path.starts_with('!'); }))
      std::ranges::transform(words_of_list(traits_->default_tests), std::back_inserter(paths),
                             [](std::string_view glob) { return std::string(glob); });
    for (const std::string& path : paths) add_tests(path);
    for (const std::string_view glob : words_of_list(traits_->ignored)) exclude(glob);
    for (const std::string& glob : option({"--ignore", "--exclude"}, "ignore")) exclude(glob);
    for (const std::string& glob : file_["exclude"].texts()) exclude(glob);
    for (const char* key : {"require", "import", "file"})
      std::ranges::copy(file_[key].texts(), std::back_inserter(settings_.setup));
    if (call_->runner == &runners::mocha()) add_root_hooks();
    // Borp only wraps Node's runner, which can be held to some files.
    if (call_->runner == &runners::borp() && !named.empty()) start_node_instead();
    return std::move(settings_);
  }

 private:
  void read_settings_file() {
    for (const std::string_view name : words_of_list(traits_->settings_files)) {
      if (settings_.config.empty() && tree_->find(joined(call_->folder, name)))
        settings_.config = joined(call_->folder, name);
    }
    if (settings_.config.empty()) return;
    const Value own = settings_in(settings_.config, tree_->text_of(settings_.config));
    const bool is_known = own.is_object() && !own.is_partial &&
                          own[traits_->tests_key].is_all_texts() && own["require"].is_all_texts();
    if (!is_known) {
      settings_.faults.emplace_back("it cannot be read");
      settings_.has_usual_tests = true;
    }
    file_.keys.insert(file_.keys.end(), own.keys.begin(), own.keys.end());
    if (own.is_object()) file_.items.insert(file_.items.end(), own.items.begin(), own.items.end());
  }

  // From the command line and the settings.
  [[nodiscard]] std::vector<std::string> option(std::initializer_list<std::string_view> flags,
                                                std::string_view key) const {
    std::vector<std::string> values = values_of(call_->start.words, flags);
    std::ranges::copy(file_[key].texts(), std::back_inserter(values));
    return values;
  }

  void exclude(std::string_view glob) {
    settings_.exclude.push_back(glob_from(call_->folder, with_contents(glob)));
  }

  // What a folder stands for.
  [[nodiscard]] std::string files_in_folder() const {
    if (call_->runner != &runners::mocha()) return "/**/*.?(c|m)[jt]s?(x)";
    std::string extensions = join(option({"--extension"}, "extension"), ",");
    std::erase(extensions, '.');
    const bool is_recursive =
        file_["recursive"].is_set() || std::ranges::count(call_->start.words, "--recursive") > 0;
    return std::string(is_recursive ? "/**" : "") + "/*.{js,cjs,mjs," + extensions + "}";
  }

  void add_tests(const std::string& path) {
    if (path.starts_with('!')) {
      exclude(path.substr(1));
      return;
    }
    // A path may be a file's, with or without its extension, or a folder's.
    const bool is_glob = path.find_first_of("*{") != std::string::npos;
    settings_.include.push_back(glob_from(call_->folder, path));
    if (is_glob && !path.ends_with('*')) return;
    settings_.include.push_back(glob_from(call_->folder, joined(".", path) + files_in_folder()));
    if (!is_glob && !tree_->has(joined(call_->folder, path)))
      settings_.include.push_back(glob_from(call_->folder, path + ".?(c|m)[jt]s"));
  }

  // A hook outside any describe() serves the tests of every file.
  void add_root_hooks() {
    static const Pattern root_hook(R"(^(before|after)(Each)?\()");
    for (auto [file, end] = tree_->range_under(call_->folder); file < end; ++file) {
      const std::string& path = tree_->paths()[file];
      if (!is_script(path) || !settings_.has_test(path) ||
          !root_hook.is_in(tree_->read(file).value_or("")))
        continue;
      settings_.setup.push_back("/" + path);
      std::vector<std::string>& words = settings_.starts.front().words;
      if (words.empty()) words.emplace_back(traits_->program);
      words.insert(words.end(), {"--file", as_argument(call_->folder, path)});
    }
  }

  void start_node_instead() {
    std::vector<std::string>& words = settings_.starts.front().words;
    const bool exposes_gc = std::ranges::count(words, "--expose-gc") > 0;
    words = {"node", "--test"};
    if (exposes_gc) words.insert(words.begin() + 1, "--expose-gc");
  }

  const Tree* tree_;
  const RunnerCall* call_;
  const RunnerTraits* traits_;
  Value file_;  // Its key in package.json, and then its file of settings.
  RunnerSettings settings_;
};

void add_playwright_patterns(const Value& patterns, RunnerSettings& settings) {
  for (const Value& pattern : patterns.as_list()) {
    if (pattern.kind == Value::Kind::regex) settings.include.emplace_back(pattern.text);
    if (pattern.is_text())
      settings.include.push_back(compile_glob("**/" + joined("", pattern.text)));
  }
}

}  // namespace

RunnerSettings read_plain_settings(const Tree& tree, const Package& package,
                                   const RunnerCall& call) {
  try {
    return PlainSettingsReader(tree, package, call).read();
  } catch (const Error&) {
    RunnerSettings settings =
        blank_settings(call.runner, joined(package.folder, "package.json"), call.folder);
    settings.starts = {call.start};
    settings.faults.emplace_back("one of its patterns cannot be read");
    return settings;
  }
}

RunnerSettings read_playwright_settings(const Tree& tree, FileId config) {
  const std::string& path = tree.paths()[config];
  const std::string folder(folder_of(path));
  const std::string text = tree.read(config).value_or("");
  const Tokens tokens = lex_script(text, false);
  Evaluator values(tokens, path);
  RunnerSettings settings = blank_settings(&runners::playwright(), path, folder);
  std::vector<Value> projects;
  for (std::size_t at = 0; at < tokens.all.size(); ++at) {
    if (!tokens[at + 1].is(":")) continue;
    if (tokens[at].is("testDir") && values.at(at + 2).is_text())
      settings.test_folders.push_back(joined(folder, values.at(at + 2).text));
    if (tokens[at].is("projects")) projects = values.at(at + 2).as_list();
    if (tokens[at].is("globalSetup") || tokens[at].is("globalTeardown"))
      add_setup(values.at(at + 2), tokens[at].text, settings);
  }
  // A project that others depend on, or that tears one down, is set-up for all of them.
  std::vector<std::string> needed;
  for (const Value& project : projects) {
    std::ranges::copy(project["dependencies"].texts(), std::back_inserter(needed));
    std::ranges::copy(project["teardown"].texts(), std::back_inserter(needed));
  }
  try {
    RunnerSettings setup = settings;
    setup.has_usual_tests = false;
    for (const Value& project : projects) {
      const bool is_setup = std::ranges::count(needed, project["name"].text) > 0;
      add_playwright_patterns(project["testMatch"], is_setup ? setup : settings);
    }
    for (auto [file, end] = tree.range_under(folder); file < end && !setup.include.empty();
         ++file) {
      if (setup.has_test(tree.paths()[file]))
        settings.outer_setup.push_back("/" + tree.paths()[file]);
    }
  } catch (const Error&) {
    settings.faults.emplace_back("one of its patterns cannot be read");
  }
  return settings;
}

}  // namespace annals::impact
