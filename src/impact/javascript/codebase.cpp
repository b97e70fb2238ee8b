// Which files are tests, and which runner takes each.
#include "impact/javascript/codebase.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/file_kinds.hpp"
#include "impact/core/glob.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

// Among the settings that name a test, those that its runner would be started with come first.
auto rank_of(const RunnerSettings& settings) {
  return std::tuple(settings.folder.size(), settings.runner->traits().checks_types,
                    settings.is_main, folder_of(settings.config) == settings.folder,
                    std::ranges::count(file_name(settings.config), '.') <= 2);
}

bool is_plain(const ScriptRunner& runner) { return !runner.traits().default_tests.empty(); }

bool has_settings_reader(const ScriptRunner* runner) {
  return runner == &runners::jest() || runner == &runners::vitest();
}

}  // namespace

ScriptCodebase::ScriptCodebase(const CodebaseRequest& request)
    : tree_(request.tree), folder_(request.folder), packages_(*tree_) {
  Layout& layout = edit_layout();
  layout.configuration = packages_.uses();
  layout.faults = packages_.faults();
  std::vector<RunnerCall> calls;
  for (const Package& package : packages_.all()) {
    layout.groups.push_back(joined(package.folder, "**"));
    std::ranges::copy(scripts_.emplace_back(read_test_scripts(*tree_, package)).calls,
                      std::back_inserter(calls));
  }
  settings_ = read_jest_and_vitest(*tree_, packages_, calls);
  if (request.asks_runners) ask_runners();
  add_playwright_settings();
  for (RunnerSettings& settings : settings_) add_starts(settings);
  add_plain_settings();
  for (RunnerSettings& settings : settings_) {
    if (is_left_out(settings.folder)) settings.runner = nullptr;
  }
  resolver_ = std::make_unique<ScriptResolver>(*tree_, packages_, settings_, request.first_group);
  find_configuration();
  find_setup_files();
  find_conventions();
}

const TestScripts& ScriptCodebase::scripts_of(const Package& package) const {
  return scripts_[static_cast<std::size_t>(&package - packages_.all().data())];
}

// The project's command does not install or run an example that is a package of its own.
bool ScriptCodebase::is_left_out(const std::string& folder) const {
  if (folder == folder_ || !is_under(folder, folder_) || own_command().runner == nullptr)
    return false;
  const std::string inner = std::string(below(folder_, folder)) + "/";
  const bool is_example = has_folder(
      inner, {"example", "examples", "samples", "fixtures", "__fixtures__", "templates"});
  // A command that is not understood may run each package's tests.
  const bool is_test_subject =
      has_folder(inner, {"test", "tests"}) &&
      !scripts_of(*packages_.holding(joined(folder_, "package.json"))).has_unknown_runner;
  return (is_example || is_test_subject) && tree_->find(joined(folder, "package.json")) &&
         !tree_->has_change_under(folder);
}

// The starts of `npm test`; else that of another script.
void ScriptCodebase::add_starts(RunnerSettings& settings) const {
  const Package* package = packages_.holding(settings.folder + "/");
  if (package == nullptr || settings.runner == nullptr) return;
  const std::string_view name = file_name(settings.config);
  const bool is_default =
      settings.config.empty() ||
      (folder_of(settings.config) == settings.folder && std::ranges::count(name, '.') <= 2);
  std::vector<Launch> starts;
  for (const RunnerCall& call : scripts_of(*package).calls) {
    if (call.runner != settings.runner || call.folder != settings.folder ||
        (call.config.empty() ? !is_default : call.config != settings.config))
      continue;
    // Another script's flags, such as --project, may hold the runner to some of its tests.
    const bool is_wanted = call.is_main || (starts.empty() && !call.config.empty());
    if (is_wanted && std::ranges::count(starts, call.start) == 0) starts.push_back(call.start);
    settings.is_main = settings.is_main || call.is_main;
  }
  if (!starts.empty()) settings.starts = std::move(starts);
}

void ScriptCodebase::add_plain_settings() {
  for (const std::string& path : tree_->paths()) {
    const std::string folder(folder_of(path));
    if (!file_name(path).starts_with(".mocharc") || tree_->find(joined(folder, "package.json")))
      continue;
    settings_.push_back(
        read_plain_settings(*tree_, {}, {.runner = &runners::mocha(), .folder = folder}));
  }
  for (const Package& package : packages_.all()) {
    const TestScripts& scripts = scripts_of(package);
    for (const RunnerCall& call : scripts.calls) {
      if (is_plain(*call.runner)) settings_.push_back(read_plain_settings(*tree_, package, call));
    }
    const bool calls_mocha =
        std::ranges::count(scripts.calls, &runners::mocha(), &RunnerCall::runner) > 0;
    const bool has_mocha =
        package.depends_on("mocha") ||
        std::ranges::any_of(words_of_list(runners::mocha().traits().settings_files),
                            [&](std::string_view name) {
                              return tree_->find(joined(package.folder, name)).has_value();
                            });
    if (has_mocha && !calls_mocha && scripts.main_runner() == nullptr)
      settings_.push_back(read_plain_settings(
          *tree_, package, {.runner = &runners::mocha(), .folder = package.folder}));
  }
}

// Its tests are left out only where the package's test script runs something else.
void ScriptCodebase::add_playwright_settings() {
  for (auto [file, end] = tree_->range_under(folder_); file < end; ++file) {
    const std::string& path = tree_->paths()[file];
    if (!file_name(path).starts_with("playwright.config.") || tree_->is_deleted(file)) continue;
    RunnerSettings settings = read_playwright_settings(*tree_, file);
    const Package* package = packages_.holding(path);
    const TestScripts scripts = package != nullptr ? scripts_of(*package) : TestScripts();
    const bool is_started = std::ranges::any_of(scripts.calls, [](const RunnerCall& call) {
      return call.is_main && call.runner == &runners::playwright();
    });
    if (settings.test_folders.empty()) {
      settings.has_usual_tests = false;  // They are told by what they import.
    } else if (scripts.main_runner() != nullptr && !is_started) {
      edit_layout().remarks.push_back({path, 0,
                                       "its tests are planned only where the test script's runner, "
                                       "or impact.tests, names them"});
      continue;
    }
    settings_.push_back(std::move(settings));
  }
}

std::vector<RunnerSettings> ScriptCodebase::suites_to_ask() const {
  std::vector<RunnerSettings> known = settings_;
  for (const std::string& path : tree_->paths()) {
    if (!is_under(path, folder_) || !is_named_as_script_test(path)) continue;
    const Suite usual = usual_suite_of(path);
    const bool is_known = std::ranges::any_of(known, [&](const RunnerSettings& settings) {
      return settings.runner == usual.runner && is_under(path, settings.folder);
    });
    for (const ScriptRunner* runner : {&runners::jest(), &runners::vitest()}) {
      if (!is_known && runner == usual.runner)
        known.push_back(blank_settings(runner, "", usual.folder));
    }
  }
  return known;
}

void ScriptCodebase::ask_runners() {
  std::set<std::tuple<const Runner*, std::string, std::string>> asked;
  for (const RunnerSettings& suite : suites_to_ask()) {
    if (!has_settings_reader(suite.runner) || !are_nested(suite.folder, folder_) ||
        !asked.emplace(suite.runner, suite.folder, suite.config).second)
      continue;
    try {
      std::vector<RunnerSettings> evaluated = ask_for_settings(*tree_, suite);
      std::erase_if(settings_, [&](const RunnerSettings& old) {
        return !suite.config.empty() && old.config == suite.config && old.runner != nullptr;
      });
      for (RunnerSettings& old : settings_) {
        if (old.config == suite.config) old.faults.clear();
      }
      settings_.insert(settings_.end(), evaluated.begin(), evaluated.end());
    } catch (const Error& error) {
      edit_layout().faults.push_back(
          {{suite.config.empty() ? joined(suite.folder, ".") : suite.config, 0, error.what()},
           suite.folder});
    }
  }
}

Suite ScriptCodebase::usual_suite_of(const std::string& path) const {
  for (const Package* package = packages_.holding(path); package != nullptr;
       package = package->folder.empty() ? nullptr : packages_.holding(package->folder)) {
    const TestScripts& scripts = scripts_of(*package);
    const ScriptRunner* runner = scripts.main_runner();
    if (runner != nullptr && runner->traits().checks_types) runner = nullptr;
    for (const ScriptRunner* known : {&runners::vitest(), &runners::jest(), &runners::mocha()}) {
      if (runner == nullptr && package->depends_on(known->name())) runner = known;
    }
    if (runner == nullptr && scripts.has_unknown_runner) runner = &runners::npm();
    if (runner == nullptr) continue;
    RunnerSettings settings = blank_settings(runner, "", package->folder);
    add_starts(settings);
    return settings.suite();
  }
  return {.folder = is_under(path, folder_) ? folder_ : std::string()};
}

// If so, a file that these settings leave out is no test, even if it is named like one.
bool ScriptCodebase::has_all_its_tests_named(const RunnerSettings& settings) const {
  if (settings.runner == nullptr || !is_plain(*settings.runner))
    return has_settings_reader(settings.runner);
  const Package* package = packages_.holding(settings.folder + "/");
  return settings.is_main && !settings.runner->traits().checks_types && package != nullptr &&
         !scripts_of(*package).has_unknown_runner &&
         std::ranges::none_of(scripts_of(*package).calls, has_settings_reader, &RunnerCall::runner);
}

const RunnerSettings* ScriptCodebase::owner_of(const std::string& path) const {
  const RunnerSettings* owner = nullptr;
  for (const RunnerSettings& settings : settings_) {
    if (settings.runner != nullptr && (owner == nullptr || rank_of(settings) > rank_of(*owner)) &&
        settings.has_test(path))
      owner = &settings;
  }
  if (owner == nullptr || !is_plain(*owner->runner)) return owner;
  // Its wide patterns do not take the tests of a package that has a runner of its own.
  const Package* package = packages_.holding(path);
  const bool has_own_runner = package != nullptr && package->folder.size() > owner->folder.size() &&
                              scripts_of(*package).main_runner() != nullptr;
  return has_own_runner ? nullptr : owner;
}

bool ScriptCodebase::is_usual_test(const std::string& path) const {
  const Package* package = packages_.holding(path);
  if (package != nullptr && is_left_out(package->folder)) return false;
  if (package != nullptr &&
      std::ranges::any_of(scripts_of(*package).run_by_node, [&](const TestScripts::File& file) {
        return joined(file.folder, file.name) == path;
      }))
    return true;
  if (!is_named_as_script_test(path)) return false;
  std::optional<std::size_t> nearest;  // The length of the folder of the nearest settings.
  for (const RunnerSettings& settings : settings_) {
    if (is_under(path, settings.folder) && has_all_its_tests_named(settings))
      nearest = std::max(nearest.value_or(0), settings.folder.size());
  }
  return !nearest || (package != nullptr && package->folder.size() > nearest &&
                      package->manifest["scripts"]["test"].is_set());
}

std::optional<Test> ScriptCodebase::as_test(FileId file, bool is_named) const {
  const std::string& path = tree_->paths()[file];
  if (!(is_script(path) || is_component(path)) || is_declaration(path)) return std::nullopt;
  const RunnerSettings* owner = owner_of(path);
  if (owner == nullptr && !is_named && !is_usual_test(path)) return std::nullopt;
  if (owner == nullptr)
    return Test{.file = file, .suite = usual_suite_of(path), .follows_types = is_type_test(path)};
  const bool checks_types = is_type_test(path) || owner->runner->traits().checks_types ||
                            matches_any(owner->type_tests, "/" + path);
  return Test{.file = file, .suite = owner->suite(), .follows_types = checks_types};
}

const Runner* ScriptCodebase::runner_imported_by(const Reference& reference) const {
  const std::string& name = reference.text;
  if (reference.link != Link::import) return nullptr;
  if (name == "@playwright/test" || name == "playwright/test" ||
      name.starts_with("@playwright/experimental-ct"))
    return &runners::playwright();
  if (name == "vitest") return &runners::vitest();
  if (name == "@jest/globals") return &runners::jest();
  return name == "node:test" ? &runners::node() : nullptr;
}

Suite ScriptCodebase::suite_with(const Test& test, const Runner& imported) const {
  const Runner* own = test.suite.runner;
  // Many wrap Node's runner, or run its tests as they are.
  const bool takes_it = own == &imported || (&imported == &runners::node() && own != nullptr &&
                                             is_among(own->name(), {"borp", "tsx", "bun", "npm"}));
  if (takes_it) return test.suite;
  const std::string& path = tree_->paths()[test.file];
  for (const RunnerSettings& settings : settings_) {
    if (imported.drives_browser() && settings.runner == &imported &&
        is_under(path, settings.folder))
      return settings.suite();
  }
  return {.runner = &imported, .folder = packages_.folder_holding(path)};
}

Suite ScriptCodebase::declared_suite() const {
  const std::string manifest = joined(folder_, "package.json");
  const auto own = std::ranges::find_if(settings_, [&](const RunnerSettings& settings) {
    return settings.runner != nullptr && settings.folder == folder_;
  });
  Suite suite = own != settings_.end() ? own->suite() : usual_suite_of(manifest);
  if (suite.config.empty()) suite.config = manifest;
  return suite;
}

Suite ScriptCodebase::own_command() const {
  const Package* package = packages_.holding(joined(folder_, "package.json"));
  if (package == nullptr || package->folder != folder_) return {};
  const TestScripts& scripts = scripts_of(*package);
  const bool runs_tests = scripts.main_runner() != nullptr || scripts.has_unknown_runner;
  return {.runner = runs_tests ? &runners::npm() : nullptr, .folder = folder_};
}

void ScriptCodebase::add_companions(const std::string& path, Found& found) const {
  if (!is_named_as_script_test(path)) return;
  for (const std::string& snapshot :
       {joined(folder_of(path), "__snapshots__/" + std::string(file_name(path)) + ".snap"),
        path + ".snap"}) {
    if (const std::optional<FileId> file = tree_->find(snapshot)) found.push_back(*file);
  }
  tree_->add_under(path + "-snapshots", found);
}

std::vector<Edge> ScriptCodebase::members_of(std::size_t group) const {
  const Package& package = packages_.all()[group];
  std::vector<Edge> edges;
  for (auto [file, end] = tree_->range_under(package.folder); file < end; ++file) {
    const std::string& path = tree_->paths()[file];
    if (has_test_name(path) || is_documentation(path) || is_auxiliary(path) ||
        is_configuration(path) || packages_.holding(path) != &package)
      continue;
    edges.push_back(
        {file, is_source(path) && !is_foreign(path) ? EdgeKind::import : EdgeKind::mention});
  }
  return edges;
}

}  // namespace annals::impact
