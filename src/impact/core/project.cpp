#include "impact/core/project.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/glob.hpp"
#include "impact/core/paths.hpp"
#include "impact/javascript/test_script.hpp"

namespace annals::impact {
namespace {

// Among the settings that name a test, those that its runner would be started with come first.
auto rank_of(const Suite& suite, const Packages& packages) {
  const std::string_view name = file_name(suite.config);
  return std::tuple(suite.folder.size(),
                    runner_started_with(packages, suite.config) != Runner::unknown,
                    folder_of(suite.config) == suite.folder, std::ranges::count(name, '.') <= 2);
}

std::string common_folder(std::string folder, const std::vector<std::string>& others) {
  for (const std::string& other : others) {
    while (!is_under(other, folder)) folder.resize(folder_of(folder).size());
  }
  return folder;
}

// Mocha's settings come in several languages, and load whatever script they name.
std::vector<std::string> scripts_named_in(std::string text) {
  std::ranges::replace_if(text, [](char c) { return contains("\"',[]\r\n", {&c, 1}); }, ' ');
  std::vector<std::string> names;
  for (const std::string_view word : split(text, ' ')) {
    if (contains(word, "/") || is_script(word)) names.emplace_back(word);
  }
  return names;
}

}  // namespace

std::string project_folder(const std::string& top, const std::string& folder) {
  for (std::string above = folder; above.size() > top.size(); above = parent_folder(above)) {
    for (const char* name :
         {"package.json", "pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "annals.toml"}) {
      if (exists(above + "/" + name)) return joined("", above.substr(top.size()));
    }
  }
  return {};
}

Project::Project(const Tree& tree, std::string folder, const ImpactSettings& settings,
                 bool asks_runners)
    : tree_(&tree),
      folder_(std::move(folder)),
      packages_(tree),
      suites_(read_script_suites(tree, packages_)),
      configuration_(packages_.uses()),
      faults_(packages_.faults()) {
  for (Suite& suite : read_pytest_suites(tree)) suites_.push_back(std::move(suite));
  if (asks_runners) ask_runners();
  add_playwright_suites();
  resolver_ = std::make_unique<Resolver>(tree, packages_, suites_);
  find_tests(settings);
  find_configuration();
  find_setup_files();
  if (tests_.empty() && usual_suite().runner != Runner::unknown)
    faults_.push_back({{joined(folder_, usual_suite().config.empty()
                                            ? "package.json"
                                            : std::string(file_name(usual_suite().config))),
                        0, "no test of its runner was found"},
                       folder_});
}

std::vector<Pattern> Project::compiled(const std::vector<std::string>& globs) const {
  std::vector<Pattern> patterns;
  patterns.reserve(globs.size());
  for (const std::string& glob : globs) {
    try {
      patterns.push_back(compile_glob(joined(escaped_for_glob(folder_), glob) + "{,/**}"));
    } catch (const Error&) {
      throw Error(ErrorCode::bad_input,
                  "the impact settings have a pattern that is not valid: " + glob,
                  "its brackets must pair");
    }
  }
  return patterns;
}

Suite Project::usual_suite_of(const std::string& path) const {
  if (is_python(path)) return {Runner::pytest, "", folder_, folder_};
  for (const Package* package = packages_.holding(path); package != nullptr;
       package = package->folder.empty() ? nullptr : packages_.holding(package->folder)) {
    Runner runner = TestScript(*package).runner();
    for (const Runner known : {Runner::vitest, Runner::jest, Runner::mocha}) {
      if (runner == Runner::unknown && package->depends_on(name_of(known))) runner = known;
    }
    if (runner != Runner::unknown) return {runner, "", package->folder, package->folder};
  }
  return {Runner::unknown, "", folder_, folder_};
}

Suite Project::usual_suite() const {
  const auto own = std::ranges::find_if(suites_, [&](const Suite& suite) {
    return suite.runner != Runner::unknown && suite.folder == folder_;
  });
  return own != suites_.end() ? Suite{own->runner, own->config, folder_}
                              : usual_suite_of(joined(folder_, "package.json"));
}

void Project::ask_runners() {
  std::vector<Suite> known = suites_;
  for (const std::string& path : tree_->paths()) {
    if (!is_under(path, folder_) || !has_test_name(path)) continue;
    const Suite usual = usual_suite_of(path);
    if (std::ranges::none_of(known, [&](const Suite& suite) {
          return suite.runner == usual.runner && is_under(path, suite.folder);
        }))
      known.push_back(usual);
  }
  std::set<std::tuple<Runner, std::string, std::string>> asked;
  for (const Suite& suite : known) {
    const bool is_near = is_under(suite.folder, folder_) || is_under(folder_, suite.folder);
    if (suite.runner == Runner::unknown || suite.runner > Runner::pytest || !is_near ||
        !asked.emplace(suite.runner, suite.folder, suite.config).second)
      continue;
    try {
      std::vector<Suite> evaluated = ask_runner(*tree_, suite);
      std::erase_if(suites_, [&](const Suite& old) {
        return !suite.config.empty() && old.config == suite.config && old.runner != Runner::unknown;
      });
      for (Suite& old : suites_) {
        if (old.config == suite.config) old.faults.clear();
      }
      suites_.insert(suites_.end(), evaluated.begin(), evaluated.end());
    } catch (const Error& error) {
      faults_.push_back(
          {{suite.config.empty() ? joined(suite.folder, ".") : suite.config, 0, error.what()},
           suite.folder});
    }
  }
}

// They are left out only where the package's test script runs something else, and that leaves them
// out.
void Project::add_playwright_suites() {
  for (const std::string& path : tree_->paths()) {
    if (!file_name(path).starts_with("playwright.config.") || !is_under(path, folder_)) continue;
    const std::string text = tree_->read(tree_->find(path).value_or(0)).value_or("");
    const Tokens tokens = lex_script(text, false);
    const auto key = std::ranges::find(tokens.all, "testDir", &Token::text);
    const Value folder =
        Evaluator(tokens, path).at(static_cast<std::size_t>(key - tokens.all.begin()) + 2);
    if (!folder.is_text()) continue;
    const Package* package = packages_.holding(path);
    const TestScript script = package != nullptr ? TestScript(*package) : TestScript("");
    if (script.runner() != Runner::unknown && !script.starts(Runner::playwright)) {
      remarks_.push_back({path, 0,
                          "its tests are planned only where the test script's runner, or "
                          "impact.tests, names them"});
    } else {
      suites_.push_back({Runner::playwright, path, std::string(folder_of(path)),
                         joined(folder_of(path), folder.text)});
    }
  }
}

std::optional<Test> Project::as_test(FileId file) const {
  const std::string& path = tree_->paths()[file];
  const Suite* owner = nullptr;
  std::optional<std::size_t> nearest;  // The length of the folder of the nearest settings.
  for (const Suite& suite : suites_) {
    if (suite.has_test(path) &&
        (owner == nullptr || rank_of(suite, packages_) > rank_of(*owner, packages_)))
      owner = &suite;
    if (suite.runner != Runner::unknown && suite.runner != Runner::playwright &&
        is_python(path) == (suite.runner == Runner::pytest) && is_under(path, suite.folder))
      nearest = std::max(nearest.value_or(0), suite.folder.size());
  }
  if (owner != nullptr) return Test{file, owner};
  if (is_script(path) && contains(path, "test/")) {
    const Suite usual = usual_suite_of(path);
    const std::string folder = joined(usual.folder, "test");
    if ((usual.runner == Runner::node && is_under(path, folder)) ||
        (usual.runner == Runner::mocha && folder_of(path) == folder))
      return Test{file};
  }
  if (!has_test_name(path)) return std::nullopt;
  const Package* package = is_python(path) ? nullptr : packages_.holding(path);
  const bool has_own_runner = package != nullptr && package->folder.size() > nearest &&
                              package->manifest["scripts"]["test"].is_set();
  return !nearest || has_own_runner ? std::optional(Test{file}) : std::nullopt;
}

void Project::find_tests(const ImpactSettings& settings) {
  const std::vector<Pattern> named = compiled(settings.tests);
  const std::vector<Pattern> excluded = compiled(settings.exclude);
  for (auto [file, end] = tree_->range_under(folder_); file < end; ++file) {
    const std::string& path = tree_->paths()[file];
    if (!is_source(path) || is_declaration(path) || tree_->is_deleted(file) ||
        matches_any(excluded, path))
      continue;
    const std::optional<Test> test = as_test(file);
    if (named.empty() ? test.has_value() : matches_any(named, path))
      tests_.push_back(test.value_or(Test{file}));
  }
}

void Project::find_configuration() {
  for (FileId file = 0; file < tree_->paths().size(); ++file) {
    const std::string& path = tree_->paths()[file];
    const ConfigKind kind = config_kind_of(path);
    if (kind == ConfigKind::none) continue;
    const bool is_of_folder = kind == ConfigKind::of_folder;
    const bool is_setup = contains(file_name(path), "setup") && !is_of_folder;
    const std::string folder(folder_of(path));
    const bool runs = kind == ConfigKind::of_runner && !contains(path, "playwright.") &&
                      !is_superseded(*tree_, path);
    configuration_.push_back({file, folder, runs, is_setup});
    // From a subfolder, settings may still serve the whole package.
    if (!is_of_folder && folder != packages_.folder_holding(path))
      configuration_.push_back({file, packages_.folder_holding(path), runs && is_setup, is_setup});
    if (!file_name(path).starts_with(".mocharc")) continue;
    for (const std::string& name : scripts_named_in(tree_->read(file).value_or(""))) {
      for (const FileId script : resolver_->setup_files({.root = folder}, name))
        configuration_.push_back({script, folder, true, true});
    }
  }
}

void Project::find_setup_files() {
  for (const Suite& suite : suites_) {
    for (const std::string& fault : suite.faults)
      faults_.push_back({{suite.config, 0, fault}, suite.folder});
    for (const std::string& specifier : suite.setup) {
      for (const FileId file : resolver_->setup_files(suite, specifier))
        configuration_.push_back(
            {file, common_folder(suite.folder, suite.test_folders), true, true});
    }
  }
  // A test script can load files by itself, as with --require.
  for (const Package& package : packages_.all()) {
    for (const auto& [folder, name] : TestScript(package).loaded_files()) {
      for (const FileId file :
           resolver_->setup_files({.root = joined(package.folder, folder)}, name))
        configuration_.push_back({file, package.folder, true});
    }
  }
}

}  // namespace annals::impact
