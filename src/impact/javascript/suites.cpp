// Finds the files of JavaScript runners' settings, and the objects in them.
#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/core/suites.hpp"
#include "impact/javascript/test_script.hpp"

namespace annals::impact {
namespace {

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
      if (is_assigned && is_among(tokens_[at].text,
                                  {"alias", "moduleNameMapper", "setupFiles", "setupFilesAfterEnv",
                                   "include", "testMatch", "testRegex", "roots"}))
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

  // Whether it describes tests.
  bool read_vite_object(const Value& object, Suite& suite) {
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
    if (blank_->runner == Runner::unknown) {
      read_vite_aliases(object["alias"], common_);  // Babel's module-resolver has the same form.
      return;
    }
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
          is_only_spread(open) ||
          (tokens_[open - 1].is(":") && tokens_[open - 2].kind != TokenKind::mark &&
           !tokens_[open - 3].is("?")))
        return;
      read_jest_settings(object, suite);
    } else if (!read_vite_object(object, suite)) {
      return;
    }
    suites_->push_back(std::move(suite));
  }

  const Suite* blank_;
  std::string text_;
  Tokens tokens_;
  Evaluator values_;
  std::vector<Suite>* suites_;
  Suite common_;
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
      for (auto [other, end] = tree.range_under(package->folder); other < end; ++other)
        shared.push_back(other);
    }
  }
  std::erase_if(shared, [&](FileId other) {
    const std::string& path = tree.paths()[other];
    return !(is_script(path) || path.ends_with(".json")) || has_test_name(path) ||
           config_kind_of(path) == ConfigKind::of_folder;
  });
  return shared;
}

void read_settings_file(const Tree& tree, const Packages& packages, FileId file, const Suite& blank,
                        std::vector<Suite>& suites) {
  ScriptSettings(blank, tree.read(file).value_or(""), suites).read();
  std::vector<FileId> files{file};
  for (std::size_t at = 0; at < files.size() && blank.runner != Runner::unknown; ++at) {
    for (const FileId shared : shared_settings_of(tree, packages, files[at])) {
      if (std::ranges::find(files, shared) != files.end()) continue;
      files.push_back(shared);
      Suite borrowed = blank;
      borrowed.config = tree.paths()[shared];
      std::vector<Suite> found;
      ScriptSettings(borrowed, tree.read(shared).value_or(""), found).read();
      for (Suite& suite : found) {
        for (const std::string& setup : std::vector(suite.setup)) {
          if (is_relative(setup))
            suite.setup.push_back("/" + joined(folder_of(suite.config), setup));
        }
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

Runner runner_started_with(const Packages& packages, const std::string& path) {
  const Package* package =
      path.ends_with(".json") || contains(path, "est") || contains(path, "conf")
          ? packages.holding(path)
          : nullptr;
  // This is asked of most files, so the script is parsed only if it may name this one.
  if (package == nullptr ||
      !contains(package->manifest["scripts"]["test"].text, extension_of(path)))
    return Runner::unknown;
  const TestScript script(*package);
  for (const Runner runner : {Runner::vitest, Runner::jest}) {
    for (const auto& [folder, name] : script.settings_of(runner)) {
      if (joined(joined(package->folder, folder), name) == path) return runner;
    }
  }
  return Runner::unknown;
}

bool is_superseded(const Tree& tree, const std::string& path) {
  return file_name(path).starts_with("vite.config.") &&
         !tree.with_stem(joined(folder_of(path), "vitest.config")).empty();
}

std::vector<Suite> read_script_suites(const Tree& tree, const Packages& packages) {
  std::vector<Suite> suites;
  for (FileId file = 0; file < tree.paths().size(); ++file) {
    const std::string& path = tree.paths()[file];
    const std::string_view name = file_name(path);
    const Runner named = runner_started_with(packages, path);
    const bool is_settings =
        (config_kind_of(path) == ConfigKind::of_runner && !contains(name, "setup")) ||
        name == ".babelrc" || name == ".swcrc";
    if ((!is_settings && named == Runner::unknown) || tree.is_deleted(file) ||
        is_superseded(tree, path))
      continue;
    const std::string folder = packages.folder_holding(path);
    Suite blank{named != Runner::unknown ? named : runner_of_config(name), path, folder, folder};
    guarded(blank, suites, [&] { read_settings_file(tree, packages, file, blank, suites); });
    if (blank.runner == Runner::unknown || folder_of(path) == folder) continue;
    // Its paths may be from its own folder too, depending on how the runner is started.
    blank.root = folder_of(path);
    guarded(blank, suites, [&] { read_settings_file(tree, packages, file, blank, suites); });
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
