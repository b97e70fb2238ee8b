#include "impact/core/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/file_kinds.hpp"
#include "impact/core/glob.hpp"
#include "impact/core/graph.hpp"
#include "impact/core/paths.hpp"
#include "impact/core/unjudged.hpp"

namespace annals::impact {
namespace {

constexpr std::size_t max_base_versions = 100;

void tidy(auto& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

class Planner {
 public:
  Planner(const Project& project, const PlanRequest& request, SummaryCache& cache)
      : project_(&project),
        tree_(&project.tree()),
        request_(&request),
        graph_(*tree_, project.packages(), project.resolver(), cache),
        is_accounted_(graph_.size()),
        is_loaded_(graph_.size()),
        has_inputs_(graph_.size()) {
    checks_types_.resize(graph_.size());
    for (const auto& [test, suite] : project.tests()) {
      tests_.push_back(test);
      checks_types_[test] =
          is_type_test(path_of(test)) ||
          (suite != nullptr && matches_any(suite->type_tests, "/" + path_of(test)));
    }
    const std::vector<Pattern> ignored = project.compiled(request.settings.ignore);
    for (const FileId file : tree_->changed()) {
      if (!matches_any(ignored, path_of(file))) changed_.push_back(file);
    }
    for (FileId file = 0; !tree_->fault().empty() && file < tree_->paths().size(); ++file) {
      if (!matches_any(ignored, path_of(file))) possibly_changed_.push_back(file);
    }
  }

  Plan plan() {
    if (!tree_->fault().empty())
      add_for_all(Cause::unknown_changes, "", "the changes are not known: " + tree_->fault());
    build_graph();
    select_reaching(changed_, Cause::imports, [&](FileId file) {
      return path_of(file) + (tree_->is_deleted(file) ? " was deleted" : " changed");
    });
    select_by_configuration();
    select_by_warnings();
    select_regardless();
    account_for_changes();
    find_unjudged();
    return finish();
  }

 private:
  [[nodiscard]] const std::string& path_of(FileId file) const { return tree_->paths()[file]; }

  [[nodiscard]] std::vector<std::string> names_of(const std::vector<FileId>& nodes) const {
    std::vector<std::string> names;
    names.reserve(nodes.size());
    for (const FileId node : nodes) names.push_back(graph_.name_of(node));
    return names;
  }

  [[nodiscard]] bool follows_types(FileId test) const {
    return request_->follows_types || checks_types_[test];
  }
  [[nodiscard]] bool is_near(const std::string& scope) const {
    return is_under(scope, project_->folder()) || is_under(project_->folder(), scope);
  }

  void add_for_all(Cause cause, const std::string& file, std::string message,
                   std::vector<std::string> chain = {}) {
    plan_.mode = Mode::full;
    plan_.reasons.push_back({"", cause, file, std::move(chain), std::move(message)});
  }

  void add_for_scope(const std::string& scope, const Reason& reason) {
    if (is_under(project_->folder(), scope)) {
      add_for_all(reason.cause, reason.file, reason.message, reason.chain);
      return;
    }
    for (const FileId test : tests_) {
      if (is_under(path_of(test), scope)) plan_.reasons.emplace_back(reason).test = path_of(test);
    }
  }

  void build_graph() {
    has_types_ = std::ranges::any_of(tests_, [&](FileId test) { return follows_types(test); });
    std::vector<std::pair<FileId, FileId>> implied;
    for (const FileId test : tests_) {
      any_folder_above(path_of(test), [&](std::string_view folder) {
        if (!is_python(path_of(test))) return true;
        if (const std::optional<FileId> conftest = tree_->find(joined(folder, "conftest.py")))
          implied.emplace_back(test, *conftest);
        return false;
      });
    }
    for (const auto& [tests, files] : request_->settings.inputs)
      add_inputs(project_->compiled({tests}), project_->compiled(files));
    implied.insert(implied.end(), declared_.begin(), declared_.end());
    std::vector<FileId> roots = tests_;
    for (const auto& [test, file] : implied) roots.push_back(file);
    for (const ConfigUse& use : project_->configuration()) roots.push_back(use.file);
    // A warning in a changed file is reported, even if no test reaches it.
    roots.insert(roots.end(), changed_.begin(), changed_.end());
    graph_.explore(roots, has_types_, request_->stop);
    for (const auto& [test, file] : implied) graph_.add_edge(test, {file});
  }

  void add_inputs(const std::vector<Pattern>& tests, const std::vector<Pattern>& files) {
    std::vector<FileId> inputs;
    for (FileId file = 0; file < tree_->paths().size(); ++file) {
      if (matches_any(files, path_of(file))) inputs.push_back(file);
    }
    for (const FileId test : tests_) {
      if (!matches_any(tests, path_of(test))) continue;
      has_inputs_[test] = true;
      for (const FileId file : inputs) declared_.emplace_back(test, file);
    }
  }

  void select_reaching(const std::vector<FileId>& ends, Cause cause,
                       const std::function<std::string(FileId)>& message_for) {
    if (ends.empty()) return;
    const std::array trails{graph_.reaching(ends, false),
                            has_types_ ? graph_.reaching(ends, true) : Graph::Trail()};
    for (const FileId test : tests_) {
      const Graph::Trail& trail = trails.at(follows_types(test) ? 1 : 0);
      if (trail[test] == Graph::unreached) continue;
      const std::vector<FileId> chain = Graph::chain(trail, test);
      plan_.reasons.push_back(
          {path_of(test), cause == Cause::imports && chain.size() == 1 ? Cause::changed : cause,
           graph_.name_of(chain.back()), names_of(chain), message_for(chain.back())});
    }
  }

  // Whether any change is of a kind that the warning could hide.
  [[nodiscard]] bool could_hide(const Reference& warning) const {
    return std::ranges::any_of(changed_, [&](FileId file) {
      return warning.link == Link::hidden_file || !is_documentation(path_of(file));
    });
  }

  [[nodiscard]] std::vector<std::string> scopes_of(const ConfigUse& use) const {
    const bool is_manifest = config_kind_of(path_of(use.file)) == ConfigKind::of_folder;
    return is_manifest ? project_->packages().with_dependents(use.scope) : std::vector{use.scope};
  }

  [[nodiscard]] bool is_loaded_by_tests(const ConfigUse& use) {
    return is_near(use.scope) && (use.runs_with_tests || use.is_setup ||
                                  config_kind_of(path_of(use.file)) == ConfigKind::of_runner);
  }

  void select_by_use(const ConfigUse& use, std::map<std::string, std::string>& changed_scopes) {
    const bool has_edges =
        !graph_[use.file].edges.empty() && (use.is_setup || !is_python(path_of(use.file)));
    const Graph::Trail trail =
        has_edges
            ? graph_.reached_from({use.file},
                                  [&](EdgeKind kind) {
                                    return kind == EdgeKind::import || kind == EdgeKind::read ||
                                           (use.is_setup && kind != EdgeKind::type);
                                  })
            : Graph::Trail();
    const auto reaches = [&](FileId node) {
      return has_edges ? trail[node] != Graph::unreached : node == use.file;
    };
    const auto chain_to = [&](FileId node) {
      std::vector<std::string> chain =
          names_of(has_edges ? Graph::chain(trail, node) : std::vector{node});
      std::ranges::reverse(chain);
      return chain;
    };
    for (const FileId file : changed_) {
      if (!reaches(file)) continue;
      is_accounted_[file] = true;
      if (is_loaded_by_tests(use)) is_loaded_[file] = true;
      const Reason reason{"", Cause::configuration, path_of(file), chain_to(file),
                          "configuration changed: " + path_of(file)};
      for (const std::string& scope : scopes_of(use)) add_for_scope(scope, reason);
      if (!use.is_setup) changed_scopes.emplace(use.scope, reason.message);
    }
    for (FileId node = 0; node < graph_.size() && use.runs_with_tests && is_near(use.scope);
         ++node) {
      if (graph_[node].warnings.empty() || !reaches(node)) continue;
      const Reference& warning = graph_[node].warnings.front();
      if (std::ranges::any_of(graph_[node].warnings,
                              [&](const Reference& any) { return could_hide(any); }))
        add_for_scope(use.scope, {"", Cause::warning, path_of(node), chain_to(node),
                                  fmt::format("{}:{} is configuration, and {}", path_of(node),
                                              warning.line, warning.text)});
    }
  }

  void select_by_configuration() {
    std::map<std::string, std::string> changed_scopes;
    for (const ConfigUse& use : project_->configuration()) select_by_use(use, changed_scopes);
    // It also changes what the files under it mean to tests elsewhere.
    for (const auto& scope : changed_scopes) {
      std::vector<FileId> files;
      for (auto [file, end] = tree_->range_under(scope.first);
           file < end && plan_.mode != Mode::full; ++file)
        files.push_back(file);
      select_reaching(files, Cause::configuration, [&](FileId /*file*/) { return scope.second; });
    }
    for (const auto& fault : project_->faults()) {
      const auto& [warning, scope] = fault;
      plan_.warnings.push_back(warning);
      if (!could_hide({Link::hidden_code})) continue;
      const std::string message =
          fmt::format("{} is configuration, and {}", warning.file, warning.reason);
      add_for_scope(scope, {"", Cause::warning, warning.file, {}, message});
      std::vector<FileId> files;
      for (auto [file, end] = tree_->range_under(scope);
           file < end && plan_.mode != Mode::full && fault.first.file.ends_with(".json"); ++file)
        files.push_back(file);
      select_reaching(files, Cause::warning,
                      [&](FileId /*file*/) -> const std::string& { return message; });
    }
  }

  void select_by_warnings() {
    std::map<FileId, const Reference*> hiding;
    std::vector<FileId> ends;
    for (FileId node = 0; node < graph_.size(); ++node) {
      for (const Reference& warning : graph_[node].warnings) {
        plan_.warnings.push_back({graph_.name_of(node), warning.line, warning.text});
        if (could_hide(warning) && hiding.emplace(node, &warning).second) ends.push_back(node);
      }
    }
    select_reaching(ends, Cause::warning, [&](FileId file) {
      return fmt::format("{}:{} may hide a dependency: {}", graph_.name_of(file),
                         hiding[file]->line, hiding[file]->text);
    });
  }

  void select_regardless() {
    std::vector<FileId> browser_files;
    for (FileId node = 0; node < graph_.size(); ++node) {
      if (graph_[node].imported_runner == Runner::playwright) browser_files.push_back(node);
    }
    const Graph::Trail to_browser = graph_.reaching(browser_files, false);
    const std::vector<Pattern> always = project_->compiled(request_->settings.always);
    const std::set<std::string> failed(request_->failed_last_time.begin(),
                                       request_->failed_last_time.end());
    for (const auto& [test, suite] : project_->tests()) {
      const std::string& path = path_of(test);
      const bool is_browser = to_browser[test] != Graph::unreached ||
                              (suite != nullptr && suite->runner == Runner::playwright &&
                               graph_[test].imported_runner == Runner::unknown);
      if (const Runner runner = is_browser ? Runner::playwright : graph_[test].imported_runner;
          runner != Runner::unknown)
        plan_.imported_runners[path] = runner;
      if (failed.contains(path))
        plan_.reasons.push_back({path, Cause::failed, path, {}, "it failed last time"});
      if (matches_any(always, path))
        plan_.reasons.push_back({path, Cause::always, path, {}, "impact.always names it"});
      if (is_browser && !has_inputs_[test] && could_hide({Link::hidden_code}))
        plan_.reasons.push_back({path,
                                 Cause::browser,
                                 path,
                                 {},
                                 "it drives a browser, and its inputs are not declared"});
    }
  }

  // A file that a changed one used to refer to is accounted for by that change.
  void account_at_base() {
    std::size_t versions = 0;
    for (const FileId file : changed_) {
      if (!is_scanned(path_of(file)) || !(is_accounted_[file] || has_test_name(path_of(file))) ||
          ++versions > max_base_versions)
        continue;
      for (const Edge& edge : project_->resolver()
                                  .links_of(file, scan(path_of(file), tree_->read_at_base(file)))
                                  .edges) {
        if (edge.kind != EdgeKind::mention && edge.to < tree_->paths().size() &&
            tree_->is_deleted(edge.to))
          is_accounted_[edge.to] = true;
      }
    }
  }

  void account_for_changes() {
    const Graph::Trail tested = graph_.reached_from(tests_, [&](EdgeKind kind) {
      return kind != EdgeKind::mention && (kind != EdgeKind::type || has_types_);
    });
    for (const FileId file : changed_)
      is_accounted_[file] = is_accounted_[file] || tested[file] != Graph::unreached;
    const auto is_open = [&](FileId file) {
      return !is_accounted_[file] && is_under(path_of(file), project_->folder()) &&
             !is_documentation(path_of(file));
    };
    if (plan_.mode != Mode::full && std::ranges::any_of(changed_, [&](FileId file) {
          return is_open(file) && tree_->is_deleted(file) && !is_source(path_of(file));
        }))
      account_at_base();
    for (const FileId file : changed_) {
      if (!is_open(file)) continue;
      if (!is_source(path_of(file))) {
        add_for_all(Cause::unaccounted, path_of(file),
                    fmt::format("{} changed, and nothing shows which tests use it", path_of(file)));
      } else if (!tree_->is_deleted(file)) {
        plan_.untested.push_back(path_of(file));
      }
    }
  }

  [[nodiscard]] bool has_runner(const Test& test) const {
    const std::string& path = path_of(test.file);
    if (!request_->settings.runner.empty() || plan_.imported_runners.contains(path)) return true;
    const Runner runner =
        test.suite != nullptr ? test.suite->runner : project_->usual_suite_of(path).runner;
    return runner != Runner::unknown;
  }

  void find_unjudged() {
    TestReach reach{.is_reached = std::vector<bool>(graph_.size()),
                    .is_input = std::vector<bool>(graph_.size())};
    for (const Test& test : project_->tests()) {
      if (has_runner(test)) reach.runnable.push_back(test.file);
    }
    // An import of types alone is gone before the test runs.
    const Graph::Trail trail = graph_.reached_from(reach.runnable, [&](EdgeKind kind) {
      return kind != EdgeKind::mention && (kind != EdgeKind::type || has_types_);
    });
    const auto is_loaded = [&](FileId file) { return is_loaded_[file] && !reach.runnable.empty(); };
    for (FileId file = 0; file < graph_.size(); ++file)
      reach.is_reached[file] = trail[file] != Graph::unreached || is_loaded(file);
    for (const auto& [test, input] : declared_) {
      if (reach.is_reached[test]) reach.is_input[input] = true;
    }
    plan_.can_go_unrun =
        reach.runnable.empty() && tree_->fault().empty() &&
        std::ranges::all_of(changed_, [&](FileId file) { return needs_no_test(*tree_, file); });
    // Any file may have changed, but a shallow clone must not fail for every script in it.
    std::erase_if(possibly_changed_, [&](FileId file) {
      return !is_foreign(path_of(file)) && !(is_source(path_of(file)) && reach.runnable.empty());
    });
    plan_.unjudged =
        unjudged_among(tree_->fault().empty() ? changed_ : possibly_changed_, *project_, reach);
  }

  Plan finish() {
    tidy(plan_.reasons);
    plan_.warnings.insert(plan_.warnings.end(), project_->remarks().begin(),
                          project_->remarks().end());
    tidy(plan_.warnings);
    plan_.folder = project_->folder();
    plan_.changed = names_of(changed_);
    for (const FileId test : tests_) {
      const bool is_selected =
          plan_.mode == Mode::full ||
          std::ranges::binary_search(plan_.reasons, path_of(test), {}, &Reason::test);
      (is_selected ? plan_.tests : plan_.others).push_back(path_of(test));
    }
    if (plan_.mode != Mode::full) plan_.mode = plan_.tests.empty() ? Mode::none : Mode::affected;
    return std::move(plan_);
  }

  const Project* project_;
  const Tree* tree_;
  const PlanRequest* request_;
  Graph graph_;
  std::vector<FileId> tests_;
  std::vector<FileId> changed_;
  std::vector<FileId> possibly_changed_;             // Where the changes are not known.
  std::vector<std::pair<FileId, FileId>> declared_;  // Tests, and their inputs.
  std::vector<bool> is_accounted_;
  std::vector<bool> is_loaded_;  // By a runner, as or through its settings.
  std::vector<bool> has_inputs_;
  std::vector<bool> checks_types_;
  bool has_types_ = false;
  Plan plan_;
};

}  // namespace

std::string_view name_of(Mode mode) {
  constexpr std::array names{"none", "affected", "full"};
  return names.at(static_cast<std::size_t>(mode));
}

std::string_view name_of(Cause cause) {
  constexpr std::array names{"changed", "imports", "configuration",   "warning",    "failed",
                             "always",  "browser", "unknown_changes", "unaccounted"};
  return names.at(static_cast<std::size_t>(cause));
}

Plan make_plan(const Project& project, const PlanRequest& request, SummaryCache& cache) {
  return Planner(project, request, cache).plan();
}

}  // namespace annals::impact
