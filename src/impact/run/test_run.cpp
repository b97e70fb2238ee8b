#include "impact/run/test_run.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/os/process.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

constexpr std::size_t max_argument_bytes = 100'000;
constexpr std::size_t kept_report_bytes = std::size_t{64} << 20;

bool is_scripted(const std::string& test) {
  const Language* language = language_scanning(test);
  return language != nullptr && !language->is_compiled();
}

}  // namespace

TestRun::TestRun(const Project& project, const Plan& plan, const RunRequest& request,
                 Recorder* recorder)
    : project_(&project),
      tree_(&project.tree()),
      plan_(&plan),
      request_(&request),
      recorder_(recorder),
      observatory_(*tree_, recorder != nullptr),
      runs_all_(plan.mode == Mode::full || request.extent != Extent::selected) {}

Batch TestRun::batch_of(const Group& group, std::span<const std::string> tests,
                        bool is_whole) const {
  return {.tree = tree_,
          .suite = &group.suite,
          .tests = tests,
          .is_whole = is_whole,
          .scratch = observatory_.fresh_scratch(),
          .cache = fmt::format("{}/cache/builds/{:016x}", request_->store,
                               hash_text(group.suite.folder, hash_text(tree_->top())))};
}

std::vector<Launch> TestRun::launches_of(const Batch& batch) const {
  if (batch.suite->runner != nullptr) return batch.suite->runner->launches(batch);
  if (request_->runner.empty())
    throw Error(ErrorCode::not_found, "no test runner was recognised",
                R"(name one in annals.toml: [impact] runner = ["npx", "ava"])");
  return around_starts(*batch.suite, request_->runner, test_arguments(batch));
}

std::vector<TestRun::Group> TestRun::groups_of(const std::vector<std::string>& tests) const {
  std::vector<Group> groups;
  for (const std::string& test : tests) {
    const bool is_for_own_runner = !request_->runner.empty() && is_scripted(test);
    const Suite suite =
        is_for_own_runner ? Suite{.folder = project_->folder()} : plan_->suites.at(test);
    auto group = std::ranges::find(groups, suite, &Group::suite);
    if (group == groups.end()) {
      group = groups.insert(group, {.suite = suite, .is_observed = is_scripted(test)});
      // It throws if the runner is missing, and no test has started yet.
      std::ignore = launches_of(batch_of(*group, {&test, 1}, false));
    }
    group->tests.push_back(test);
  }
  return groups;
}

int TestRun::execute(const Launch& launch, const Group& group, std::string* output) {
  const Environment environment = with_variables(tree_->environment(), launch.variables);
  const Command command{
      .words = launch.words,
      .environment = group.is_observed ? observatory_.observed(environment) : environment,
      .folder = tree_->top() + "/" + group.suite.folder,
      .is_in_foreground = true};
  const int shown_on = request_->keeps_output_clear ? STDERR_FILENO : STDOUT_FILENO;
  int status = 0;
  if (output != nullptr) {
    Captured run = capture(command, request_->stop, kept_report_bytes, shown_on);
    *output = std::move(run.output);
    status = run.status;
  } else {
    status = Process(command, shown_on).wait().status;
  }
  if (request_->stop.reason() == StopReason::cancelled)
    throw Error(ErrorCode::refused, "the tests were interrupted");
  return status;
}

TestRun::Outcome TestRun::start(const Group& group, std::span<const std::string> tests,
                                bool is_whole) {
  const Batch batch = batch_of(group, tests, is_whole);
  const Runner* runner = group.suite.runner;
  Outcome outcome;
  std::string output;
  for (const Launch& launch : launches_of(batch)) {
    outcome.status =
        execute(launch, group, runner != nullptr && runner->reads_output() ? &output : nullptr);
    if (runner != nullptr && runner->has_passed(outcome.status, batch)) outcome.status = 0;
    if (outcome.status != 0) break;
  }
  if (status_ == 0) status_ = outcome.status;
  if (outcome.status != 0 && runner != nullptr) outcome.failed = runner->failures(batch, output);
  for (const Observation& observation : observatory_.collect()) {
    if (recorder_ != nullptr) recorder_->add(observation);
    if (observation.test.empty()) continue;
    seen_.insert(observation.test);
    if (observation.has_failed && outcome.status != 0) outcome.failed.insert(observation.test);
  }
  failed_.insert(outcome.failed.begin(), outcome.failed.end());
  return outcome;
}

std::size_t TestRun::batch_size(const Group& group, std::span<const std::string> tests) const {
  const Runner* runner = group.suite.runner;
  if (recorder_ != nullptr && runner != nullptr && runner->records_files_apart()) return 1;
  std::size_t count = 0;
  for (std::size_t bytes = 0; count < tests.size() && bytes < max_argument_bytes;)
    bytes += tests[count++].size() + 16;
  return count;
}

void TestRun::run_group(const Group& group) {
  const Runner* runner = group.suite.runner;
  // Left to itself, a runner also finds the tests that we could not.
  const bool is_whole = runs_all_ && runner != nullptr && runner->finds_tests() &&
                        group.suite.folder == project_->folder();
  for (std::span<const std::string> rest = group.tests; !rest.empty();) {
    const std::span<const std::string> tests =
        is_whole ? rest : rest.first(batch_size(group, rest));
    rest = rest.subspan(tests.size());
    const Outcome outcome = start(group, tests, is_whole);
    if (outcome.status == 0 || !outcome.failed.empty()) continue;
    // Without a report, only running a test alone tells whether it is the one that fails.
    for (const std::string& test : tests) {
      if (request_->extent != Extent::shadow || tests.size() == 1 ||
          start(group, {&test, 1}, false).status != 0)
        failed_.insert(test);
    }
  }
}

// Returns the tests that must still be run by their runners.
std::vector<std::string> TestRun::run_own_commands() {
  std::vector<std::string> rest;
  for (const Part& part : project_->parts()) {
    const bool is_replaced = !request_->runner.empty() && !part.language->is_compiled();
    const Group own{.suite = is_replaced ? Suite() : part.codebase->own_command(),
                    .is_observed = !part.language->is_compiled()};
    const Outcome outcome = own.suite.runner != nullptr ? start(own, {}, true) : Outcome();
    if (outcome.status != 0)
      failed_commands_.push_back(fmt::format("{} test", own.suite.runner->name()));
    // If it does not tell which test failed, the runners will.
    const bool has_answered =
        own.suite.runner != nullptr && (outcome.status == 0 || !outcome.failed.empty());
    for (const Test& test : part.tests) {
      const std::string& path = tree_->paths()[test.file];
      const bool may_be_outside = own.is_observed && !seen_.contains(path) &&
                                  test.suite.runner != own.suite.runner &&
                                  std::ranges::binary_search(plan_->tests, path);
      if (!has_answered || may_be_outside) rest.push_back(path);
    }
  }
  sort_unique(rest);
  return rest;
}

// Where settings name a runner of whose tests we found none.
void TestRun::run_declared_suites() {
  if (!runs_all_ || !request_->runner.empty() || !request_->command.empty()) return;
  for (const Part& part : project_->parts()) {
    const Suite own = part.codebase->own_command();
    const Suite declared = part.codebase->declared_suite();
    if (!part.tests.empty() || declared.runner == nullptr) continue;
    if (own.runner == nullptr || request_->extent != Extent::shadow)
      start({.suite = own.runner != nullptr ? own : declared, .is_observed = true}, {}, true);
  }
}

RunReport TestRun::run() {
  std::vector<std::string> wanted = plan_->tests;
  if (request_->extent == Extent::all) std::ranges::copy(plan_->others, std::back_inserter(wanted));
  if (request_->extent == Extent::shadow) wanted = run_own_commands();
  sort_unique(wanted);
  for (const Group& group : groups_of(wanted)) run_group(group);
  run_declared_suites();
  if (!request_->command.empty()) {
    const int status =
        execute({request_->command}, {.suite = {.folder = project_->folder()}}, nullptr);
    if (status_ == 0) status_ = status;
  }

  RunReport report{.status = status_, .failed = {failed_.begin(), failed_.end()}};
  seen_.insert(failed_.begin(), failed_.end());
  for (const std::string& test : seen_) {
    if (!plan_->suites.contains(test)) report.unknown.push_back(test);
  }
  for (const std::string& test : failed_) {
    if (request_->extent == Extent::shadow && !std::ranges::binary_search(plan_->tests, test))
      report.missed.push_back(test);
  }
  // It failed in a step that is none of the known tests.
  if (failed_.empty()) report.missed = failed_commands_;
  return report;
}

}  // namespace annals::impact
