#include "impact/project.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "impact/glob.hpp"
#include "impact/paths.hpp"

namespace annals::impact {
namespace {

Runner runner_named_in(std::string_view script) {
  for (const Runner runner : {Runner::vitest, Runner::jest, Runner::mocha, Runner::playwright}) {
    if (contains(script, name_of(runner))) return runner;
  }
  return contains(script, "node") && contains(script, "--test") ? Runner::node : Runner::unknown;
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
  resolver_.emplace(tree, packages_, suites_);
  find_tests(settings);
  find_configuration();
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
    Runner runner = runner_named_in(package->manifest["scripts"]["test"].text);
    for (const Runner known : {Runner::vitest, Runner::jest, Runner::mocha}) {
      if (runner == Runner::unknown && package->depends_on(name_of(known))) runner = known;
    }
    if (runner != Runner::unknown) return {runner, "", package->folder, package->folder};
  }
  return {Runner::unknown, "", folder_, folder_};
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
    const std::string script = package != nullptr ? package->manifest["scripts"]["test"].text : "";
    if (runner_named_in(script) != Runner::unknown && !contains(script, "playwright")) {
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
    const bool is_owner =
        (owner == nullptr || suite.folder.size() > owner->folder.size()) && suite.has_test(path);
    if (is_owner) owner = &suite;
    if (suite.runner != Runner::unknown && suite.runner != Runner::playwright &&
        is_python(path) == (suite.runner == Runner::pytest) && is_under(path, suite.folder))
      nearest = std::max(nearest.value_or(0), suite.folder.size());
  }
  if (owner != nullptr) return Test{file, owner};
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
    configuration_.push_back(
        {file, is_of_folder ? std::string(folder_of(path)) : packages_.folder_holding(path),
         kind == ConfigKind::of_runner && !contains(path, "playwright."), is_setup});
  }
  for (const Suite& suite : suites_) {
    for (const std::string& fault : suite.faults)
      faults_.push_back({{suite.config, 0, fault}, suite.folder});
    for (const std::string& specifier : suite.setup) {
      for (const FileId file : resolver_->setup_files(suite, specifier))
        configuration_.push_back({file, suite.folder, true, true});
    }
  }
  // A test script can load files by itself, as with --require.
  for (const Package& package : packages_.all()) {
    const std::vector<std::string_view> words =
        split(package.manifest["scripts"]["test"].text, ' ');
    for (std::size_t at = 0; at < words.size(); ++at) {
      const std::size_t equals = words[at].find('=');
      if (!is_among(words[at].substr(0, equals),
                    {"--require", "-r", "--import", "--loader", "--config", "-c"}) ||
          (equals == std::string_view::npos && at + 1 == words.size()))
        continue;
      const std::string specifier(equals == std::string_view::npos ? words[at + 1]
                                                                   : words[at].substr(equals + 1));
      for (const FileId file : resolver_->setup_files({.root = package.folder}, specifier))
        configuration_.push_back({file, package.folder, true});
    }
  }
}

}  // namespace annals::impact
