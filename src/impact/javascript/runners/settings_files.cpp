// Finds the files of JavaScript runners' settings, and the objects in them.
#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/javascript/evaluator.hpp"
#include "impact/javascript/runners/settings.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

constexpr FileId max_files_of_settings = 100;

bool has_any_key(const Value& object, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(object.keys,
                             [&](const std::string& key) { return is_among(key, keys); });
}

// Reads a file of settings that is code. Any object with a runner's keys counts, however it is
// put to use, so that conditions and helper functions can only add to what is found.
class ScriptSettings {
 public:
  ScriptSettings(const RunnerSettings& blank, std::string text, std::vector<RunnerSettings>& suites)
      : blank_(&blank),
        text_(std::move(text)),
        tokens_(lex_script(text_, false)),
        values_(tokens_, blank.config),
        suites_(&suites),
        common_(blank) {}

  void read() {
    common_.runner = nullptr;
    const std::size_t before = suites_->size();
    for (std::size_t at = 0; at < tokens_.all.size(); ++at) {
      if (tokens_[at].is("{") && is_expression(at)) read_object(values_.at(at), at);
      const bool is_assigned =
          tokens_[at - 1].is(".") &&
          (tokens_[at + 1].is("=") || tokens_[at + 1].is("[") || tokens_[at + 2].is("push"));
      if (is_assigned && is_among(tokens_[at].text,
                                  {"alias", "moduleNameMapper", "setupFiles", "setupFilesAfterEnv",
                                   "include", "testMatch", "testRegex", "roots"}))
        common_.faults.push_back(std::string(tokens_[at].text) + " cannot be read");
    }
    if (suites_->size() == before && !file_name(blank_->config).starts_with("vite."))
      suites_->push_back(*blank_);
    const bool says_nothing = common_.aliases.empty() && common_.setup.empty() &&
                              common_.outer_setup.empty() && common_.jsx_sources.empty() &&
                              common_.faults.empty();
    if (!says_nothing) suites_->push_back(common_);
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

  // As in `key: {…}`, and not in `condition ? one : {…}`.
  [[nodiscard]] bool is_member_value(std::size_t open) const {
    return tokens_[open - 1].is(":") && tokens_[open - 2].kind != TokenKind::mark &&
           !tokens_[open - 3].is("?");
  }

  // Whether it describes tests.
  bool read_vite_object(const Value& object, RunnerSettings& suite) {
    if (object["root"].is_text()) suite.root = joined(suite.root, object["root"].text);
    read_vite_aliases(object["alias"], common_);
    for (const char* key : {"setupFiles", "globalSetup"}) add_setup(object[key], key, common_);
    if (!object["test"].is_set() || object["test"].kind == Value::Kind::regex) return false;
    if (!object["test"].is_object())
      common_.faults.emplace_back("its test settings cannot be read");
    if (object["test"]["root"].is_text()) suite.root = blank_->root;
    if (object["test"]["projects"].is_set()) inherited_tests_ = object["test"]["include"];
    read_vitest_settings(object["test"], suite);
    if (object["extends"].is_set() && !inherited_tests_.texts().empty())
      add_test_globs(inherited_tests_, suite.root, suite);
    return true;
  }

  void read_object(const Value& object, std::size_t open) {
    for (const char* key : {"jsxImportSource", "importSource"}) {
      if (object[key].is_text()) common_.jsx_sources.push_back(object[key].text);
    }
    if (blank_->runner == nullptr) {
      read_vite_aliases(object["alias"], common_);  // Babel's module-resolver has the same form.
      return;
    }
    const bool names_folders =
        !object["projects"].texts().empty() || !object["workspace"].texts().empty();
    if (names_folders) suites_->push_back(*blank_);
    RunnerSettings suite = *blank_;
    if (blank_->runner == &runners::jest()) {
      if (!has_any_key(object,
                       {"testMatch", "testRegex", "roots", "displayName", "testEnvironment",
                        "preset", "testPathIgnorePatterns", "moduleNameMapper", "setupFiles",
                        "setupFilesAfterEnv", "globalSetup", "transform", "modulePaths",
                        "moduleDirectories", "automock", "resolver", "rootDir"}) ||
          is_only_spread(open) || is_member_value(open))
        return;
      read_jest_settings(object, suite);
    } else if (!read_vite_object(object, suite)) {
      return;
    }
    suites_->push_back(std::move(suite));
  }

  const RunnerSettings* blank_;
  std::string text_;
  Tokens tokens_;
  Evaluator values_;
  std::vector<RunnerSettings>* suites_;
  RunnerSettings common_;
  Value inherited_tests_;
};

// The files of the repository that a file of settings may take more from.
std::vector<FileId> shared_settings_of(const Tree& tree, const Packages& packages, FileId file) {
  std::vector<FileId> shared;
  const std::string text = tree.read(file).value_or("");
  const Tokens tokens = lex_script(text, false);
  for (std::size_t at = 0; at < tokens.all.size(); ++at) {
    const std::string_view name = tokens[at].text;
    if (tokens[at].kind != TokenKind::string ||
        !(tokens[at - 1].is("from") ||
          is_among(tokens[at - 2].text, {"require", "preset", "extends"})))
      continue;
    std::string path = joined(folder_of(tree.paths()[file]),
                              name.substr(name.starts_with("<rootDir>/") ? name.find('/') + 1 : 0));
    if (is_script(path) || path.ends_with(".json"))
      path.resize(path.size() - extension_of(path).size());
    for (const std::string& stem : {path, path + "/index", path + "/jest-preset"})
      std::ranges::copy(tree.with_stem(stem), std::back_inserter(shared));
    for (const Package* package : packages.named(package_name_in(name))) {
      // A large package is a tool, such as the runner itself, and not a set of shared settings.
      const auto [first, end] = tree.range_under(package->folder);
      if (end - first <= max_files_of_settings) tree.add_under(package->folder, shared);
      const std::string inner =
          joined(package->folder, "." + std::string(name.substr(package_name_in(name).size())));
      std::ranges::copy(tree.with_stem(inner), std::back_inserter(shared));
    }
  }
  std::erase_if(shared, [&](FileId other) {
    const std::string& path = tree.paths()[other];
    return !(is_script(path) || path.ends_with(".json")) || is_named_as_script_test(path) ||
           config_kind_of(path) == ConfigKind::of_folder;
  });
  return shared;
}

// A relative name in shared settings may be from their folder, or from that of their user.
void add_from_own_folder(const std::string& config, std::vector<std::string>& names) {
  for (const std::string& name : std::vector(names)) {
    if (is_relative(name)) names.push_back("/" + joined(folder_of(config), name));
  }
}

void read_settings_file(const Tree& tree, const Packages& packages, FileId file,
                        const RunnerSettings& blank, std::vector<RunnerSettings>& suites) {
  ScriptSettings(blank, tree.read(file).value_or(""), suites).read();
  std::vector<FileId> files{file};
  for (std::size_t at = 0; at < files.size() && blank.runner != nullptr; ++at) {
    for (const FileId shared : shared_settings_of(tree, packages, files[at])) {
      if (std::ranges::find(files, shared) != files.end()) continue;
      files.push_back(shared);
      RunnerSettings borrowed = blank;
      borrowed.config = tree.paths()[shared];
      std::vector<RunnerSettings> found;
      ScriptSettings(borrowed, tree.read(shared).value_or(""), found).read();
      for (RunnerSettings& suite : found) {
        add_from_own_folder(suite.config, suite.setup);
        add_from_own_folder(suite.config, suite.outer_setup);
        suite.config = blank.config;
        // It adds tests only where it names them.
        if (suite.include.empty()) suite.runner = nullptr;
        suites.push_back(std::move(suite));
      }
    }
  }
}

const ScriptRunner* runner_of_config(std::string_view name) {
  if (name.starts_with("vite")) return &runners::vitest();
  return name.starts_with("jest.") ? &runners::jest() : nullptr;
}

void guarded(const RunnerSettings& blank, std::vector<RunnerSettings>& suites, const auto& read) {
  try {
    read();
  } catch (const Error&) {
    suites.push_back(blank);
    suites.back().faults.emplace_back("one of its patterns cannot be read");
  }
}

}  // namespace

bool is_superseded(const Tree& tree, const std::string& path) {
  return file_name(path).starts_with("vite.config.") &&
         !tree.with_stem(joined(folder_of(path), "vitest.config")).empty();
}

std::vector<RunnerSettings> read_jest_and_vitest(const Tree& tree, const Packages& packages,
                                                 const std::vector<RunnerCall>& calls) {
  std::vector<RunnerSettings> suites;
  for (FileId file = 0; file < tree.paths().size(); ++file) {
    const std::string& path = tree.paths()[file];
    const std::string_view name = file_name(path);
    const auto call = std::ranges::find_if(calls, [&](const RunnerCall& any) {
      return any.config == path &&
             (any.runner == &runners::jest() || any.runner == &runners::vitest());
    });
    const ScriptRunner* named = call != calls.end() ? call->runner : nullptr;
    const bool is_settings =
        (config_kind_of(path) == ConfigKind::of_runner && !contains(name, "setup")) ||
        name == ".babelrc" || name == ".swcrc";
    if ((!is_settings && named == nullptr) || tree.is_deleted(file) ||
        (named == nullptr && is_superseded(tree, path)))
      continue;
    const std::string folder = packages.folder_holding(path);
    RunnerSettings blank =
        blank_settings(named != nullptr ? named : runner_of_config(name), path, folder);
    guarded(blank, suites, [&] { read_settings_file(tree, packages, file, blank, suites); });
    if (blank.runner == nullptr || folder_of(path) == folder) continue;
    // Its paths may be from its own folder too, depending on how the runner is started.
    blank.root = folder_of(path);
    guarded(blank, suites, [&] { read_settings_file(tree, packages, file, blank, suites); });
  }
  for (const Package& package : packages.all()) {
    const RunnerSettings suite =
        blank_settings(&runners::jest(), joined(package.folder, "package.json"), package.folder);
    std::vector<Value> projects = package.manifest["jest"]["projects"].as_list();
    if (package.manifest["jest"].is_object()) projects.push_back(package.manifest["jest"]);
    for (const Value& project : projects) {
      guarded(suite, suites, [&] {
        RunnerSettings own = suite;
        read_jest_settings(project, own);
        suites.push_back(std::move(own));
      });
    }
  }
  return suites;
}

}  // namespace annals::impact
