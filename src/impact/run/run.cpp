#include "impact/run/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/file_kinds.hpp"
#include "impact/core/paths.hpp"
#include "impact/run/test_run.hpp"

namespace annals::impact {
namespace {

constexpr std::int64_t max_failure_list_bytes = std::int64_t{1} << 30;

std::string failures_path(const std::string& store, const std::string& top) {
  return fmt::format("{}/impact/{:016x}.failed", store, hash_text(top));
}

// Of the unjudged files, one that is not in the project's folder.
const std::string* first_outside(const Plan& plan) {
  const auto found = std::ranges::find_if(
      plan.unjudged, [&](const std::string& path) { return !is_under(path, plan.folder); });
  return found != plan.unjudged.end() ? &*found : nullptr;
}

void remember_failures(const Project& project, const Plan& plan, const RunRequest& request,
                       std::vector<std::string> failed) {
  const std::vector<std::string> before = failed_last_time(request.store, project.tree().top());
  for (const std::string& test : before) {
    if (!is_under(test, project.folder()) && !plan.suites.contains(test)) failed.push_back(test);
  }
  if (failed.empty() && before.empty()) return;
  make_private_folder(request.store);
  make_private_folder(request.store + "/impact");
  write_file_atomically(failures_path(request.store, project.tree().top()),
                        join(failed, {"\0", 1}));
}

}  // namespace

std::vector<std::string> failed_last_time(const std::string& store, const std::string& top) {
  const std::string path = failures_path(store, top);
  if (!stamp_of_file(path)) return {};
  const std::string paths = read_file(path, max_failure_list_bytes);
  const std::vector<std::string_view> tests = split(paths, '\0');
  return {tests.begin(), tests.end()};
}

std::vector<std::string> command_for_unjudged(const Plan& plan, const ImpactSettings& settings) {
  // A project's command speaks only for that project.
  if (plan.unjudged.empty() || first_outside(plan) != nullptr) return {};
  if (!settings.command.empty()) return settings.command;
  // Where Annals has no test to hand to the user's runner, that runner finds its own.
  const bool has_tests = !plan.tests.empty() || !plan.others.empty();
  const bool is_for_scripts = std::ranges::any_of(languages(), [&](const Language* language) {
    return language->names_runner(settings.runner);
  });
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
  if (plan.can_go_unrun && request.extent == Extent::selected) return {};
  std::optional<Recorder> recorder;
  if (!request.record_path.empty()) recorder.emplace(project.tree(), request.record);
  RunReport report = TestRun(project, plan, request, recorder ? &*recorder : nullptr).run();
  try {
    remember_failures(project, plan, request, report.failed);
    if (!recorder) return report;
    const Record record = recorder->finish(plan.vouched, report.failed);
    save_record(record, request.record_path);
    report.recorded = std::ssize(record.tests);
  } catch (const Error& error) {
    report.unsaved = error.what();
  }
  return report;
}

}  // namespace annals::impact
