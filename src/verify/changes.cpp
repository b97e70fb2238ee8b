#include "verify/changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/git/command.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/run/run.hpp"
#include "verify/worktree.hpp"

namespace annals::verify {
namespace {

// With more files than these, only the baseline's commit is compared. That can only select more
// tests.
constexpr std::size_t max_baseline_files = 1000;
constexpr std::size_t max_named_files = 1000;

std::string baseline_line(const std::string& top, const std::string& path) {
  return fmt::format("{:016x} {}", hash_of_file(top + "/" + path), path);
}

// `affected --run` says what is wrong with a damaged one.
std::optional<impact::Record> usable_record(const Worktree& worktree) try {
  return impact::load_record(impact::record_path(worktree.store, worktree.top, ""));
} catch (const Error&) {
  return std::nullopt;
}

Reach reach_in(const Worktree& worktree, const impact::Tree& tree,
               const std::vector<std::string>& failed_last_time) {
  const std::optional<impact::Record> record = usable_record(worktree);
  const impact::PlanRequest request{
      .settings = load_impact_settings(worktree.top, *worktree.config),
      .failed_last_time = failed_last_time,
      .record = record ? &*record : nullptr};
  const impact::Project project(tree, "", request.settings, false);
  impact::SummaryCache cache(worktree.store, request.settings);
  Reach reach{impact::make_plan(project, request, cache)};
  reach.command = impact::command_for_unjudged(reach.plan, request.settings);
  reach.has_lost_tests = std::ranges::any_of(tree.changed(), [&](impact::FileId file) {
    return tree.is_deleted(file) && impact::has_test_name(tree.paths()[file]);
  });
  reach.changes_settings = std::ranges::count(tree.changed(), tree.find("annals.toml")) > 0;
  return reach;
}

// What was uncommitted at the claim counts only if it has changed again.
std::vector<std::string> changed_since(const impact::Tree& tree,
                                       std::span<const std::string_view> lines) {
  std::set<std::string> changed;
  for (const impact::FileId file : tree.changed()) changed.insert(tree.paths()[file]);
  for (const std::string_view line : lines) {
    const std::string path(line.substr(line.find(' ') + 1));
    changed.erase(path);
    if (baseline_line(tree.top(), path) != line) changed.insert(path);
  }
  return {changed.begin(), changed.end()};
}

}  // namespace

std::string take_baseline(const std::string& top, const Environment& environment) try {
  if (!exists(top + "/.git")) return {};
  std::string baseline(
      trim(git_records(top, {"rev-parse", "--verify", "HEAD"}, environment).at(0)));
  const std::vector<std::string> records = git_records(
      top, {"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"}, environment);
  if (records.size() > max_baseline_files) return baseline;
  for (const std::string& record : records) {
    // Each record is two status letters, a space and the path.
    if (!contains(record, "\n")) baseline += "\n" + baseline_line(top, record.substr(3));
  }
  return baseline;
} catch (const Error&) {
  return "unborn";  // There is no commit yet. Nothing can be compared with this, so all tests run.
}

Reach reach_since(const Worktree& worktree, const std::string& baseline) {
  const std::vector<std::string_view> lines = split(baseline, '\n');
  const std::string commit(lines.front());
  const std::vector<std::string> failed = impact::failed_last_time(worktree.store, worktree.top);
  const impact::Tree tree(
      {.top = worktree.top, .base = commit, .environment = worktree.environment});
  const std::vector<std::string> changed = changed_since(tree, std::span(lines).subspan(1));
  if (lines.size() == 1 || !tree.fault().empty() || changed.size() > max_named_files) {
    Reach reach = reach_in(worktree, tree, failed);
    if (!commit.empty()) reach.flags = {"--base=" + commit};
    return reach;
  }
  Reach reach = reach_in(
      worktree,
      impact::Tree({.top = worktree.top, .changed = changed, .environment = worktree.environment}),
      changed.empty() ? std::vector<std::string>() : failed);
  reach.changed_before = std::ssize(lines) - 1;
  for (const std::string& path : changed) reach.flags.push_back("--changed=" + path);
  return reach;
}

Reach reach_of(const Worktree& worktree, std::vector<std::string> files) {
  std::erase_if(files, [](const std::string& path) { return path.starts_with('/'); });
  if (files.empty() || !is_folder(worktree.top)) return {};
  return reach_in(
      worktree,
      impact::Tree(
          {.top = worktree.top, .changed = std::move(files), .environment = worktree.environment}),
      {});
}

bool Reach::has_code_to_test() const {
  return changes_settings || has_lost_tests || !plan.unjudged.empty() ||
         (plan.has_runner && (plan.mode != impact::Mode::none || !plan.untested.empty()));
}

}  // namespace annals::verify
