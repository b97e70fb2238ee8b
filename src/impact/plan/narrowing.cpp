#include "impact/plan/narrowing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "impact/core/file_kinds.hpp"
#include "impact/core/paths.hpp"
#include "impact/plan/differences.hpp"

namespace annals::impact {
namespace {

using ReasonsByTest = std::map<std::string, std::vector<Reason>>;

std::string use_of(const RecordedUnit& unit) {
  if (unit.use == Use::listed)
    return fmt::format("listed the folder {}/, which changed", unit.path);
  if (unit.use == Use::read) return fmt::format("read {}, which changed", unit.path);
  if (unit.is_top) return fmt::format("ran {}, which changed outside its functions", unit.path);
  if (!is_source(unit.path))
    return fmt::format("loaded {}, which changed in {}", unit.name, unit.path);
  return fmt::format("ran {} in {}, which changed", unit.name.empty() ? "code" : unit.name,
                     unit.path);
}

void add_by_test(const Selection& selection, const Record& record, ReasonsByTest& reasons,
                 const std::function<bool(const Usage&)>& applies) {
  for (const Reason& reason : selection.reasons) {
    const Usage* own = record.usage_of(reason.test);
    if (own != nullptr && applies(*own)) reasons[reason.test].push_back(reason);
    if (!reason.test.empty()) continue;
    for (const Usage& usage : record.tests) {
      if (applies(usage)) reasons[usage.path].emplace_back(reason).test = usage.path;
    }
  }
}

// Finds the recorded tests that some differences concern.
class Tracer {
 public:
  Tracer(const Record& record, Selector& selector, const std::vector<Difference>& differences)
      : record_(&record),
        selector_(&selector),
        tree_(&selector.project().tree()),
        graph_(&selector.graph()) {
    for (const Difference& difference : differences) {
      differences_[difference.change.file] = &difference;
      if (difference.kind != Difference::Kind::as_a_whole) continue;
      wholes_.push_back(difference.change);
      const std::string& path = tree_->paths()[difference.change.file];
      has_changed_module_ =
          has_changed_module_ || (is_source(path) && !has_test_name(path) && !is_auxiliary(path));
      ends_.emplace(difference.change.file, "which changed");
    }
    for (const RecordedUnit& unit : record.units) {
      files_.push_back(unit.use == Use::listed ? std::nullopt : tree_->find(unit.path));
      is_hit_.push_back(has_changed(unit, files_.back()));
    }
  }

  ReasonsByTest trace() {
    add_unrecorded_users();
    add_loading_modules();
    ReasonsByTest reasons;
    for (const Usage& usage : record_->tests) {
      if (std::optional<Reason> reason = reason_for(usage)) reasons[usage.path].push_back(*reason);
    }
    if (wholes_.empty()) return reasons;
    add_by_test(selector_->select(wholes_), *record_, reasons,
                [](const Usage& usage) { return !usage.imports_unseen; });
    for (Change& change : wholes_) change.is_observed = change.is_observed && !has_changed_module_;
    add_by_test(selector_->select(wholes_), *record_, reasons,
                [](const Usage& usage) { return usage.imports_unseen; });
    return reasons;
  }

 private:
  [[nodiscard]] bool has_changed(const RecordedUnit& unit, std::optional<FileId> file) const {
    if (unit.use == Use::listed) return unit.key != listing_key(*tree_, unit.path);
    if (!file) return true;
    const auto found = differences_.find(*file);
    if (found == differences_.end()) return false;
    return unit.use == Use::read || !found->second->kept.contains(unit.key);
  }

  // A record does not show source that is also read as text, nor data that is imported, or that
  // a test names and only looks at.
  void add_unrecorded_users() {
    for (FileId node = 0; node < graph_->size(); ++node) {
      for (const Edge& edge : (*graph_)[node].edges) {
        const auto found = differences_.find(edge.to);
        if (found == differences_.end() || found->second->kind == Difference::Kind::as_a_whole)
          continue;
        const std::string& path = tree_->paths()[edge.to];
        const bool is_unseen =
            is_source(path) ? edge.kind == EdgeKind::read
                            : edge.kind == EdgeKind::import || is_test_code(graph_->name_of(node));
        if (is_unseen) ends_.emplace(node, "which uses the changed " + path);
      }
    }
    for (const Part& part : selector_->project().parts()) {
      for (const Test& test : part.tests) add_if_input_changed(test);
    }
  }

  void add_if_input_changed(const Test& test) {
    const std::vector<FileId>* inputs = selector_->inputs_of(test);
    if (inputs != nullptr &&
        std::ranges::any_of(*inputs, [&](FileId input) { return differences_.contains(input); }))
      ends_.emplace(test.file, "whose declared inputs changed");
  }

  // What runs as a module loads is as much a part of it as its top level.
  void add_loading_modules() {
    for (std::size_t known = SIZE_MAX; known != ends_.size();) {
      known = ends_.size();
      std::vector<FileId> ends;
      ends.reserve(ends_.size());
      for (const auto& [node, why] : ends_) ends.push_back(node);
      trail_ = graph_->reaching(ends, false);
      for (const Usage& module : record_->modules) {
        const std::optional<FileId> file = tree_->find(module.path);
        if (!file || trail_[*file] != Graph::unreached) continue;
        if (const RecordedUnit* unit = first_hit(module)) {
          ends_.emplace(*file, "which once, for all tests, " + use_of(*unit));
        } else if (first_tainted(module) || (module.imports_unseen && has_changed_module_)) {
          ends_.emplace(*file, "which may load changed code by a computed name");
        }
      }
    }
  }

  [[nodiscard]] const RecordedUnit* first_hit(const Usage& usage) const {
    const auto found =
        std::ranges::find_if(usage.units, [&](std::uint32_t unit) { return is_hit_[unit]; });
    return found != usage.units.end() ? &record_->units[*found] : nullptr;
  }

  // Of the files that it ran, one that leads to an end.
  [[nodiscard]] std::optional<FileId> first_tainted(const Usage& usage) const {
    for (const std::uint32_t unit : usage.units) {
      const std::optional<FileId> file = files_[unit];
      if (record_->units[unit].is_top && file && trail_[*file] != Graph::unreached) return file;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Reason> reason_for(const Usage& usage) const {
    if (const RecordedUnit* unit = first_hit(usage))
      return Reason{.test = usage.path,
                    .cause = Cause::recorded,
                    .file = unit->path,
                    .message = "it " + use_of(*unit)};
    std::optional<FileId> start = tree_->find(usage.path);
    if (!start || trail_[*start] == Graph::unreached) start = first_tainted(usage);
    if (!start) return std::nullopt;
    const std::vector<FileId> chain = Graph::chain(trail_, *start);
    const std::string end = graph_->name_of(chain.back());
    return Reason{usage.path, Cause::recorded, end, graph_->names_of(chain),
                  fmt::format("it depends on {}, {}", end, ends_.at(chain.back()))};
  }

  const Record* record_;
  Selector* selector_;
  const Tree* tree_;
  Graph* graph_;
  std::map<FileId, const Difference*> differences_;
  std::vector<Change> wholes_;
  bool has_changed_module_ = false;     // One that a computed import could load.
  std::map<FileId, std::string> ends_;  // Each concerns all that reach it, for this reason.
  Graph::Trail trail_;
  std::vector<std::optional<FileId>> files_;  // By unit.
  std::vector<bool> is_hit_;                  // Likewise.
};

bool runs_file(const Record& record, const Usage& usage, const std::string& path) {
  return std::ranges::any_of(usage.units, [&](std::uint32_t unit) {
    return record.units[unit].is_top && record.units[unit].path == path;
  });
}

// Warns if no recorded test runs what changed. If the file's syntax could not be checked, it also
// selects one test that loads it.
void cover_unrun(const Record& record, const std::string& path, const Difference& difference,
                 ReasonsByTest& reasons, Narrowed& narrowed) {
  if (difference.kind != Difference::Kind::in_units || !is_source(path)) return;
  const bool is_run = std::ranges::any_of(record.units, [&](const RecordedUnit& unit) {
    return unit.path == path && unit.use == Use::ran && !difference.kept.contains(unit.key);
  });
  if (is_run || reasons.contains(path)) return;
  if (!has_test_name(path))
    narrowed.remarks.push_back({path, 0, "no recorded test runs what changed in it"});
  const auto loader = std::ranges::find_if(
      record.tests, [&](const Usage& usage) { return runs_file(record, usage, path); });
  if (difference.is_unchecked && loader != record.tests.end())
    reasons[loader->path].push_back({.test = loader->path,
                                     .cause = Cause::recorded,
                                     .file = path,
                                     .message = "it loads " + path + ", and so checks its syntax"});
}

// The static reasons of the tests that the record does not vouch for, and of changed tests.
void keep_static(const Project& project, const Selection& unnarrowed, const ReasonsByTest& traced,
                 Narrowed& narrowed) {
  std::vector<Reason>& kept = narrowed.selection.reasons;
  const auto needs_reason = [&](const std::string& test) {
    return !traced.contains(test) && !std::ranges::binary_search(narrowed.vouched, test);
  };
  for (const Reason& reason : unnarrowed.reasons) {
    const bool always_holds = reason.cause == Cause::changed || reason.cause == Cause::browser;
    if (!reason.test.empty() && (always_holds || needs_reason(reason.test))) kept.push_back(reason);
    if (!reason.test.empty()) continue;
    for (const Part& part : project.parts()) {
      for (const Test& test : part.tests) {
        const std::string& path = project.tree().paths()[test.file];
        if (needs_reason(path)) kept.emplace_back(reason).test = path;
      }
    }
  }
}

}  // namespace

Narrowed narrow_by_record(const Record& record, Selector& selector, const ImpactSettings& settings,
                          const std::vector<Change>& changes, const Selection& unnarrowed) {
  const Project& project = selector.project();
  const std::vector<std::string>& paths = project.tree().paths();
  const Differ differ(record, selector);
  Narrowed narrowed;
  if (differ.has_lost_configuration()) return {unnarrowed};

  const std::vector<Difference> drift = differ.from_record(project.compiled(settings.ignore));
  const ReasonsByTest stale = Tracer(record, selector, drift).trace();
  std::set<std::string_view> tests;
  for (const Part& part : project.parts()) {
    for (const Test& test : part.tests) tests.insert(paths[test.file]);
  }
  for (const Usage& usage : record.tests) {
    if (tests.contains(usage.path) && !stale.contains(usage.path))
      narrowed.vouched.push_back(usage.path);
  }

  std::vector<Difference> differences;
  differences.reserve(changes.size());
  for (const Change& change : changes) differences.push_back(differ.from_base(change));
  ReasonsByTest traced =
      changes.empty() ? ReasonsByTest() : Tracer(record, selector, differences).trace();
  for (const Difference& difference : differences) {
    cover_unrun(record, paths[difference.change.file], difference, traced, narrowed);
    if (differ.is_used(difference.change.file)) narrowed.observed.push_back(difference.change.file);
  }
  std::erase_if(traced, [&](const auto& entry) { return !tests.contains(entry.first); });
  for (const auto& [test, reasons] : traced)
    std::ranges::copy(reasons, std::back_inserter(narrowed.selection.reasons));
  keep_static(project, unnarrowed, traced, narrowed);

  std::set<std::string_view> selected;
  for (const Reason& reason : narrowed.selection.reasons) selected.insert(reason.test);
  // With all of them, a runner also finds any test that we did not.
  if (unnarrowed.is_all && selected.size() == tests.size()) narrowed.selection = unnarrowed;
  narrowed.selection.untested = unnarrowed.untested;
  std::erase_if(narrowed.selection.untested, [&](const std::string& path) {
    return differ.is_used(project.tree().find(path).value_or(0));
  });
  return narrowed;
}

}  // namespace annals::impact
