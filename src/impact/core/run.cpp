#include "impact/core/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "impact/core/file_kinds.hpp"
#include "impact/core/paths.hpp"
#include "impact/javascript/test_script.hpp"

namespace annals::impact {
namespace {

constexpr std::size_t max_argument_bytes = 100'000;
constexpr std::int64_t max_report_bytes = std::int64_t{1} << 30;

std::string failures_path(const std::string& store, const std::string& top) {
  return fmt::format("{}/impact/{:016x}.failed", store, hash_text(top));
}

// Of the unjudged files, one that is not in the project's folder.
const std::string* first_outside(const Plan& plan) {
  const auto found = std::ranges::find_if(
      plan.unjudged, [&](const std::string& path) { return !is_under(path, plan.folder); });
  return found != plan.unjudged.end() ? &*found : nullptr;
}

struct Group {
  Suite suite;
  std::vector<std::string> tests;
};

class TestRun {
 public:
  TestRun(const Project& project, const Plan& plan, const RunRequest& request)
      : project_(&project),
        tree_(&project.tree()),
        plan_(&plan),
        request_(&request),
        scratch_(std::filesystem::temp_directory_path() / ("annals-run-" + random_hex(8))) {
    make_private_folder(scratch_);
  }
  TestRun(const TestRun&) = delete;
  TestRun& operator=(const TestRun&) = delete;
  ~TestRun() {
    std::error_code ignored;
    std::filesystem::remove_all(scratch_, ignored);
  }

  RunReport run() {
    std::vector<std::string> wanted = plan_->tests;
    if (request_->is_shadow)
      wanted.insert(wanted.end(), plan_->others.begin(), plan_->others.end());
    std::ranges::sort(wanted);
    const std::vector<Group> groups = groups_of(wanted);
    if (groups.empty() && (plan_->mode == Mode::full || request_->is_shadow) &&
        request_->runner.empty() && request_->command.empty() &&
        project_->usual_suite().runner != Runner::unknown)
      start(project_->usual_suite(), {});
    for (const Group& group : groups) run_group(group);
    if (!request_->command.empty()) execute(request_->command, project_->folder());
    for (const std::string& test : report_.failed) {
      if (plan_->mode != Mode::full && !std::ranges::binary_search(plan_->tests, test))
        report_.missed.push_back(test);
    }
    std::ranges::sort(report_.failed);
    std::ranges::sort(report_.missed);
    return report_;
  }

 private:
  [[nodiscard]] Suite suite_for(const Test& test) const {
    const std::string& path = tree_->paths()[test.file];
    if (!request_->runner.empty()) return {.folder = project_->folder()};
    Suite suite = test.suite != nullptr
                      ? Suite{test.suite->runner, test.suite->config, test.suite->folder}
                      : project_->usual_suite_of(path);
    const auto imported = plan_->imported_runners.find(path);
    if (imported != plan_->imported_runners.end() && imported->second != suite.runner)
      suite = {imported->second, "", project_->packages().folder_holding(path)};
    return suite;
  }

  // Throws for a runner that is missing, before any has started.
  [[nodiscard]] std::vector<Group> groups_of(const std::vector<std::string>& tests) const {
    std::vector<Group> groups;
    for (const Test& test : project_->tests()) {
      const std::string& path = tree_->paths()[test.file];
      if (!std::ranges::binary_search(tests, path)) continue;
      Suite suite = suite_for(test);
      auto group = std::ranges::find_if(groups, [&](const Group& known) {
        return std::tie(known.suite.runner, known.suite.folder, known.suite.config) ==
               std::tie(suite.runner, suite.folder, suite.config);
      });
      if (group == groups.end()) {
        if (request_->runner.empty()) std::ignore = command_for(*tree_, suite);
        group = groups.insert(group, {std::move(suite)});
      }
      group->tests.push_back(path);
    }
    return groups;
  }

  [[nodiscard]] std::string report_path(Runner runner) const {
    return scratch_ + (runner == Runner::pytest ? "/cache/v/cache/lastfailed" : "/report.json");
  }

  int start(const Suite& suite, std::span<const std::string> tests) {
    remove_tree(report_path(suite.runner));
    std::vector<std::string> words =
        request_->runner.empty() ? command_for(*tree_, suite) : request_->runner;
    if (suite.runner == Runner::jest)
      words.insert(words.end(),
                   {"--json", "--outputFile=" + report_path(suite.runner), "--passWithNoTests"});
    if (suite.runner == Runner::jest && !tests.empty()) words.emplace_back("--runTestsByPath");
    if (suite.runner == Runner::vitest)
      words.insert(words.end(),
                   {"--reporter=default", "--reporter=json",
                    "--outputFile.json=" + report_path(suite.runner), "--passWithNoTests"});
    if (suite.runner == Runner::pytest)
      words.insert(words.end(), {"-o", "cache_dir=" + scratch_ + "/cache", "--rootdir=."});
    for (const std::string& test : tests) {
      const std::string path =
          std::filesystem::path("/" + test).lexically_relative("/" + suite.folder);
      // Playwright takes patterns, and every runner takes a dash for a flag.
      const std::string word = suite.runner == Runner::playwright ? Pattern::quote(path) : path;
      words.push_back(word.starts_with('-') ? "./" + word : word);
    }
    return execute(std::move(words), suite.folder);
  }

  int execute(std::vector<std::string> words, const std::string& folder) {
    const Process runner({.words = std::move(words),
                          .environment = tree_->environment(),
                          .folder = tree_->top() + "/" + folder,
                          .is_in_foreground = true},
                         request_->keeps_output_clear ? 2 : 1);
    const int status = runner.wait().status;
    if (report_.status == 0) report_.status = status;
    if (request_->stop.reason() == StopReason::cancelled)
      throw Error(ErrorCode::refused, "the tests were interrupted");
    return status;
  }

  // Empty if the runner does not tell.
  [[nodiscard]] std::set<std::string> reported_failures(const Suite& suite) const {
    std::set<std::string> failed;
    if (!exists(report_path(suite.runner))) return failed;
    json::Parser parser;
    const json::Value report =
        parser.parse(read_file(report_path(suite.runner), max_report_bytes)).root;
    for (const json::Value file : report["testResults"].items()) {
      const std::string path(file["name"].text());
      if (file["status"].text() == "failed" && is_within(path, tree_->top()))
        failed.insert(joined("", path.substr(tree_->top().size())));
    }
    for (const json::Member test : report.members()) {
      if (suite.runner == Runner::pytest)
        failed.insert(joined(suite.folder, test.name.substr(0, test.name.find("::"))));
    }
    return failed;
  }

  void run_group(const Group& group) {
    // Left to itself, a runner also finds the tests that we could not.
    const bool is_unnamed = (plan_->mode == Mode::full || request_->is_shadow) &&
                            group.suite.runner != Runner::unknown &&
                            group.suite.runner <= Runner::pytest &&
                            group.suite.folder == project_->folder();
    for (std::span<const std::string> rest = group.tests; !rest.empty();) {
      std::size_t count = 0;
      for (std::size_t bytes = 0;
           count < rest.size() && (is_unnamed || bytes < max_argument_bytes);)
        bytes += rest[count++].size() + 16;
      const std::span<const std::string> batch = rest.first(count);
      rest = rest.subspan(count);
      if (start(group.suite, batch.first(is_unnamed ? 0 : count)) == 0) continue;
      const std::set<std::string> reported = reported_failures(group.suite);
      report_.failed.insert(report_.failed.end(), reported.begin(), reported.end());
      // Without a report, only running a test alone tells whether it is the one that fails.
      for (const std::string& test : reported.empty() ? batch : batch.first(0)) {
        if (!request_->is_shadow || count == 1 || start(group.suite, {&test, 1}) != 0)
          report_.failed.push_back(test);
      }
    }
  }

  const Project* project_;
  const Tree* tree_;
  const Plan* plan_;
  const RunRequest* request_;
  std::string scratch_;
  RunReport report_;
};

}  // namespace

std::vector<std::string> failed_last_time(const std::string& store, const std::string& top) {
  const std::string path = failures_path(store, top);
  if (!stamp_of_file(path)) return {};
  const std::string paths = read_file(path, max_report_bytes);
  const std::vector<std::string_view> tests = split(paths, '\0');
  return {tests.begin(), tests.end()};
}

std::vector<std::string> command_for_unjudged(const Plan& plan, const ImpactSettings& settings) {
  // A project's command speaks only for that project.
  if (plan.unjudged.empty() || first_outside(plan) != nullptr) return {};
  if (!settings.command.empty()) return settings.command;
  // Where Annals has no test to hand to the user's runner, that runner finds its own.
  const bool has_tests = !plan.tests.empty() || !plan.others.empty();
  const bool is_for_scripts = TestScript(join(settings.runner, " ")).runner() != Runner::unknown;
  if (has_tests || (is_for_scripts && std::ranges::any_of(plan.unjudged, is_foreign))) return {};
  return settings.runner;
}

std::string describe_unjudged(const Plan& plan) {
  if (const std::string* outside = first_outside(plan)) {
    return fmt::format(
        "the tests of {} cannot judge a change to {}, so run this at the top of the repository",
        plan.folder, *outside);
  }
  const std::int64_t others = std::ssize(plan.unjudged) - 1;
  return fmt::format("no test that Annals can run would judge a change to {}{}",
                     plan.unjudged.front(),
                     others > 0 ? " or to " + counted(others, "other file") : "");
}

RunReport run_tests(const Project& project, const Plan& plan, const RunRequest& request) {
  if (plan.can_go_unrun && !request.is_shadow) return {};
  RunReport report = TestRun(project, plan, request).run();
  const std::vector<std::string> before = failed_last_time(request.store, project.tree().top());
  std::vector<std::string> failed = report.failed;
  for (const std::string& test : before) {
    if (!is_under(test, project.folder())) failed.push_back(test);
  }
  if (failed.empty() && before.empty()) return report;
  try {
    make_private_folder(request.store);
    make_private_folder(request.store + "/impact");
    write_file_atomically(failures_path(request.store, project.tree().top()),
                          join(failed, {"\0", 1}));
  } catch (const Error& error) {
    report.unsaved = error.what();
  }
  return report;
}

}  // namespace annals::impact
