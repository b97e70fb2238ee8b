#include "impact/plan/plan.hpp"

#include <algorithm>
#include <array>

#include "impact/core/file_kinds.hpp"
#include "impact/core/glob.hpp"
#include "impact/core/paths.hpp"
#include "impact/plan/narrowing.hpp"
#include "impact/plan/selector.hpp"
#include "impact/plan/unjudged.hpp"

namespace annals::impact {
namespace {

constexpr std::size_t max_compared_manifests = 20;

std::vector<FileId> without_ignored(const Project& project, const ImpactSettings& settings,
                                    std::vector<FileId> files) {
  const std::vector<Pattern> ignored = project.compiled(settings.ignore);
  std::erase_if(files,
                [&](FileId file) { return matches_any(ignored, project.tree().paths()[file]); });
  return files;
}

// A warning in a changed file is reported, even if no test reaches it.
std::vector<FileId> roots_for(const Tree& tree, const Record* record, std::vector<FileId> changed) {
  if (record == nullptr) return changed;
  for (const RecordedUnit& unit : record->units) {
    if (const std::optional<FileId> file = unit.is_top ? tree.find(unit.path) : std::nullopt)
      changed.push_back(*file);
  }
  return changed;
}

bool differs_only_cosmetically(const Tree& tree, FileId file) {
  const std::string& path = tree.paths()[file];
  const std::optional<Outline> now = outline(path, tree.read(file).value_or(""));
  const std::optional<std::string> text = now ? tree.read_at_base(file) : std::nullopt;
  const std::optional<Outline> before = text ? outline(path, *text) : std::nullopt;
  return now && before && std::ranges::equal(*now, *before, {}, &Unit::key, &Unit::key);
}

class Planner {
 public:
  Planner(const Project& project, const PlanRequest& request, SummaryCache& cache)
      : project_(&project),
        tree_(&project.tree()),
        request_(&request),
        changed_(without_ignored(project, request.settings, tree_->changed())),
        selector_(project, request.settings, request.follows_types,
                  roots_for(*tree_, request.record, changed_), cache, request.stop) {}

  Plan plan() {
    plan_.folder = project_->folder();
    plan_.changed = selector_.graph().names_of(changed_);
    find_suites();
    const std::vector<Change> changes = classified_changes();
    Selection selection = selector_.select(changes);
    if (!tree_->fault().empty()) {
      selection.is_all = true;
      selection.reasons.push_back({.cause = Cause::unknown_changes,
                                   .message = "the changes are not known: " + tree_->fault()});
    } else if (request_->record != nullptr) {
      narrow(changes, selection);
    }
    select_regardless(selection);
    find_unjudged();
    collect_warnings();
    return finish(std::move(selection));
  }

 private:
  [[nodiscard]] const std::string& path_of(FileId file) const { return tree_->paths()[file]; }

  [[nodiscard]] std::vector<Change> classified_changes() const {
    std::vector<Change> changes;
    changes.reserve(changed_.size());
    std::size_t compared = 0;
    for (const FileId file : changed_) {
      const bool is_manifest = is_manifest_or_lockfile(path_of(file));
      changes.push_back({.file = file,
                         .is_cosmetic = is_manifest && tree_->has_base() &&
                                        ++compared <= max_compared_manifests &&
                                        differs_only_cosmetically(*tree_, file)});
    }
    return changes;
  }

  void find_suites() {
    for (const Part& part : project_->parts()) {
      for (const Test& test : part.tests) {
        const Suite& suite = plan_.suites[path_of(test.file)] = selector_.suite_of(part, test);
        if (suite.runner != nullptr || !request_->settings.runner.empty())
          runnable_.push_back(test.file);
      }
    }
    sort_unique(runnable_);
    plan_.has_runner = !runnable_.empty() || !request_->settings.runner.empty();
  }

  [[nodiscard]] std::int64_t count_tests_in(const Selection& selection) const {
    if (selection.is_all) return std::ssize(plan_.suites);
    std::set<std::string_view> tests;
    for (const Reason& reason : selection.reasons) tests.insert(reason.test);
    return std::ssize(tests);
  }

  void narrow(const std::vector<Change>& changes, Selection& selection) {
    Narrowed narrowed =
        narrow_by_record(*request_->record, selector_, request_->settings, changes, selection);
    plan_.spared =
        std::max<std::int64_t>(0, count_tests_in(selection) - count_tests_in(narrowed.selection));
    plan_.vouched = std::move(narrowed.vouched);
    plan_.warnings = std::move(narrowed.remarks);
    observed_ = std::move(narrowed.observed);
    selection = std::move(narrowed.selection);
  }

  void select_regardless(Selection& selection) const {
    const std::vector<Pattern> always = project_->compiled(request_->settings.always);
    for (const std::string& path : request_->failed_last_time) {
      if (plan_.suites.contains(path))
        selection.reasons.push_back(
            {.test = path, .cause = Cause::failed, .file = path, .message = "it failed last time"});
    }
    for (const auto& [path, suite] : plan_.suites) {
      if (matches_any(always, path))
        selection.reasons.push_back({.test = path,
                                     .cause = Cause::always,
                                     .file = path,
                                     .message = "impact.always names it"});
    }
  }

  // Any file may have changed, but a shallow clone must not fail for every script in it.
  [[nodiscard]] std::vector<FileId> possibly_changed() const {
    std::vector<FileId> files;
    tree_->add_under("", files);
    std::erase_if(files, [&](FileId file) {
      const std::string& path = path_of(file);
      if (!is_foreign(path)) return !is_source(path) || !runnable_.empty();
      const Part* part = project_->part_of(language_owning(path));
      return part != nullptr && part->has_runner();
    });
    return without_ignored(*project_, request_->settings, std::move(files));
  }

  void find_unjudged() {
    const bool is_known = tree_->fault().empty();
    plan_.can_go_unrun =
        runnable_.empty() && is_known &&
        std::ranges::all_of(changed_, [&](FileId file) { return needs_no_test(*tree_, file); });
    plan_.unjudged =
        unjudged_among(is_known ? changed_ : possibly_changed(), selector_, runnable_, observed_);
  }

  void collect_warnings() {
    const Graph& graph = selector_.graph();
    for (FileId node = 0; node < graph.size(); ++node) {
      for (const Reference& warning : graph[node].warnings)
        plan_.warnings.push_back({graph.name_of(node), warning.line, warning.text});
    }
    for (const Part& part : project_->parts()) {
      for (const Fault& fault : part.faults) plan_.warnings.push_back(fault.warning);
      std::ranges::copy(part.codebase->layout().remarks, std::back_inserter(plan_.warnings));
    }
    sort_unique(plan_.warnings);
  }

  Plan finish(Selection selection) {
    plan_.reasons = std::move(selection.reasons);
    plan_.untested = std::move(selection.untested);
    sort_unique(plan_.reasons);
    sort_unique(plan_.untested);
    for (const auto& [path, suite] : plan_.suites) {
      const bool is_selected =
          selection.is_all || std::ranges::binary_search(plan_.reasons, path, {}, &Reason::test);
      (is_selected ? plan_.tests : plan_.others).push_back(path);
    }
    plan_.mode = plan_.tests.empty() ? Mode::none : Mode::affected;
    if (selection.is_all) plan_.mode = Mode::full;
    return std::move(plan_);
  }

  const Project* project_;
  const Tree* tree_;
  const PlanRequest* request_;
  std::vector<FileId> changed_;
  Selector selector_;
  std::vector<FileId> runnable_;
  std::vector<FileId> observed_;
  Plan plan_;
};

}  // namespace

std::string_view name_of(Mode mode) {
  constexpr std::array names{"none", "affected", "full"};
  return names.at(static_cast<std::size_t>(mode));
}

std::string_view name_of(Cause cause) {
  constexpr std::array names{"changed", "imports", "configuration",   "warning",     "failed",
                             "always",  "browser", "unknown_changes", "unaccounted", "recorded"};
  return names.at(static_cast<std::size_t>(cause));
}

std::string_view evidence_for(Cause cause) {
  if (cause == Cause::recorded) return "record";
  if (cause == Cause::always) return "settings";
  return cause == Cause::failed ? "last_run" : "source";
}

Plan make_plan(const Project& project, const PlanRequest& request, SummaryCache& cache) {
  return Planner(project, request, cache).plan();
}

}  // namespace annals::impact
