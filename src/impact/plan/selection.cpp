// The rules by which a change selects tests. A missed test is the worst fault, so doubt selects.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "impact/core/file_kinds.hpp"
#include "impact/core/paths.hpp"
#include "impact/plan/selector.hpp"

namespace annals::impact {
namespace {

constexpr std::size_t max_base_versions = 100;

class SelectionRules {
 public:
  SelectionRules(Selector& selector, const std::vector<Change>& changes)
      : selector_(&selector),
        project_(&selector.project()),
        tree_(&project_->tree()),
        graph_(&selector.graph()),
        changes_(&changes),
        is_accounted_(graph_->size()) {
    for (const Change& change : changes) {
      changed_.push_back(change.file);
      is_accounted_[change.file] = change.is_observed || change.is_cosmetic;
      if (change.is_observed) continue;
      const std::string& path = path_of(change.file);
      const bool is_aside = change.is_cosmetic || is_auxiliary(path);
      has_auxiliary_ = has_auxiliary_ || is_aside;
      has_readable_ = has_readable_ || !is_aside;
      has_code_ = has_code_ || (!is_aside && !is_documentation(path));
    }
  }

  Selection apply() {
    select_reaching(nullptr, changed_, Cause::imports, [&](FileId file) {
      return path_of(file) + (tree_->is_deleted(file) ? " was deleted" : " changed");
    });
    select_by_common_configuration();
    for (const Part& part : project_->parts()) {
      if (part.tests.empty() && part.codebase->declared_suite().runner == nullptr) continue;
      select_by_configuration(part);
      select_by_faults(part);
      select_browser_tests(part);
    }
    select_by_warnings();
    account_for_changes();
    return std::move(selection_);
  }

 private:
  [[nodiscard]] const std::string& path_of(FileId file) const { return tree_->paths()[file]; }

  // Of one language's tests, or with no part of all.
  void add_for_scope(const Part* part, const std::string& scope, const Reason& reason) {
    const bool is_alone = std::ranges::none_of(project_->parts(), [&](const Part& other) {
      return part != nullptr && &other != part && other.has_runner();
    });
    const bool holds_project = is_under(project_->folder(), scope);
    if (is_alone && holds_project) {
      selection_.is_all = true;
      selection_.reasons.push_back(reason);
      return;
    }
    for_tests_of(part, [&](const Test& test) {
      if (holds_project || is_under(path_of(test.file), scope))
        selection_.reasons.emplace_back(reason).test = path_of(test.file);
    });
  }

  void for_tests_of(const Part* only, const std::function<void(const Test&)>& visit) const {
    for (const Part& part : project_->parts()) {
      if (only == nullptr || only == &part) std::ranges::for_each(part.tests, visit);
    }
  }

  void select_reaching(const Part* part, const std::vector<FileId>& ends, Cause cause,
                       const std::function<std::string(FileId)>& message_for) {
    if (ends.empty()) return;
    const std::array trails{graph_->reaching(ends, false),
                            selector_->has_types() ? graph_->reaching(ends, true) : Graph::Trail()};
    for_tests_of(part, [&](const Test& test) {
      const Graph::Trail& trail = trails.at(selector_->follows_types(test) ? 1 : 0);
      if (trail[test.file] == Graph::unreached) return;
      const std::vector<FileId> chain = Graph::chain(trail, test.file);
      const bool is_itself = cause == Cause::imports && chain.size() == 1;
      selection_.reasons.push_back({path_of(test.file), is_itself ? Cause::changed : cause,
                                    graph_->name_of(chain.back()), graph_->names_of(chain),
                                    message_for(chain.back())});
    });
  }

  // Configuration also changes what the files under it mean to tests elsewhere.
  void select_reaching_into(const Part* part, const std::string& scope, Cause cause,
                            const std::string& message) {
    if (selection_.is_all || is_under(project_->folder(), scope)) return;
    std::vector<FileId> files;
    tree_->add_under(scope, files);
    select_reaching(part, files, cause, [&](FileId /*file*/) { return message; });
  }

  // The first of the node's warnings that could hide one of the changes. Null if there is none.
  [[nodiscard]] const Reference* hiding_warning(FileId node) const {
    for (const Reference& warning : (*graph_)[node].warnings) {
      const bool reads = warning.link == Link::hidden_file;
      if (has_code_ || (reads && has_readable_) ||
          (reads && has_auxiliary_ && is_test_code(graph_->name_of(node))))
        return &warning;
    }
    return nullptr;
  }

  [[nodiscard]] std::vector<FileId> hiding_nodes() const {
    std::vector<FileId> nodes;
    for (FileId node = 0; node < graph_->size(); ++node) {
      if (hiding_warning(node) != nullptr) nodes.push_back(node);
    }
    return nodes;
  }

  [[nodiscard]] std::string configuration_message(FileId file) const {
    return "configuration changed: " + path_of(file);
  }

  void select_by_common_configuration() {
    for (const FileId file : changed_) {
      if (!is_common_configuration(path_of(file))) continue;
      is_accounted_[file] = true;
      const std::string scope(folder_of(path_of(file)));
      const std::string message = configuration_message(file);
      add_for_scope(nullptr, scope,
                    {.cause = Cause::configuration,
                     .file = path_of(file),
                     .chain = {path_of(file)},
                     .message = message});
      select_reaching_into(nullptr, scope, Cause::configuration, message);
    }
  }

  // For each file of configuration, the way to the nearest of `ends` that it loads.
  void for_uses_reaching(
      const Part& part, const std::vector<FileId>& ends,
      const std::function<void(const ConfigUse&, const std::vector<FileId>&)>& visit) {
    if (ends.empty()) return;
    const std::array trails{graph_->reaching(ends, edges_followed_by(false)),
                            graph_->reaching(ends, edges_followed_by(true))};
    // A framework may load hundreds of files. The shortest way is reason enough for a scope.
    std::map<std::tuple<std::string, bool, bool>, std::pair<const ConfigUse*, std::vector<FileId>>>
        nearest;
    for (const ConfigUse& use : part.codebase->layout().configuration) {
      const Graph::Trail& trail = trails.at(use.is_setup ? 1 : 0);
      if (trail[use.file] == Graph::unreached) continue;
      std::vector<FileId> chain = Graph::chain(trail, use.file);
      auto& [known_use, known] = nearest[{use.scope, use.is_setup, use.runs_with_tests}];
      if (known_use != nullptr && known.size() <= chain.size()) continue;
      known_use = &use;
      known = std::move(chain);
    }
    for (const auto& [kind, way] : nearest) visit(*way.first, way.second);
  }

  void select_by_configuration(const Part& part) {
    std::vector<FileId> changed;
    for (const Change& change : *changes_) {
      if (!change.is_cosmetic) changed.push_back(change.file);
    }
    for_uses_reaching(part, changed, [&](const ConfigUse& use, const std::vector<FileId>& chain) {
      const Reason reason{.cause = Cause::configuration,
                          .file = path_of(chain.back()),
                          .chain = graph_->names_of(chain),
                          .message = configuration_message(chain.back())};
      const bool is_manifest = !is_source(path_of(use.file)) && !use.runs_with_tests;
      for (const std::string& scope :
           is_manifest ? part.codebase->with_dependents(use.scope) : std::vector{use.scope})
        add_for_scope(&part, scope, reason);
      if (!use.is_setup) select_reaching_into(&part, use.scope, reason.cause, reason.message);
    });
    for_uses_reaching(part, hiding_nodes(),
                      [&](const ConfigUse& use, const std::vector<FileId>& chain) {
                        if (!use.runs_with_tests || !selector_->is_near(use.scope)) return;
                        const std::string name = graph_->name_of(chain.back());
                        const Reference& warning = *hiding_warning(chain.back());
                        add_for_scope(&part, use.scope,
                                      {.cause = Cause::warning,
                                       .file = name,
                                       .chain = graph_->names_of(chain),
                                       .message = fmt::format("{}:{} is configuration, and {}",
                                                              name, warning.line, warning.text)});
                      });
    std::vector<const ConfigUse*> uses;
    for (const ConfigUse& use : part.codebase->layout().configuration) uses.push_back(&use);
    account_for(selector_->loaded_by(uses));
  }

  void select_by_faults(const Part& part) {
    if (!has_code_) return;
    for (const auto& [warning, scope] : part.faults) {
      const std::string message =
          fmt::format("{} is configuration, and {}", warning.file, warning.reason);
      add_for_scope(&part, scope,
                    {.cause = Cause::warning, .file = warning.file, .message = message});
      if (!is_source(warning.file)) select_reaching_into(&part, scope, Cause::warning, message);
    }
  }

  void select_browser_tests(const Part& part) {
    for (const Test& test : part.tests) {
      if (!has_code_ || !selector_->drives_browser(test) || selector_->inputs_of(test) != nullptr)
        continue;
      selection_.reasons.push_back(
          {.test = path_of(test.file),
           .cause = Cause::browser,
           .file = path_of(test.file),
           .message = "it drives a browser, and its inputs are not declared"});
    }
  }

  void select_by_warnings() {
    select_reaching(nullptr, hiding_nodes(), Cause::warning, [&](FileId node) {
      const Reference& warning = *hiding_warning(node);
      return fmt::format("{}:{} may hide a dependency: {}", graph_->name_of(node), warning.line,
                         warning.text);
    });
  }

  void account_for(const Graph::Trail& trail) {
    for (const FileId file : changed_)
      is_accounted_[file] = is_accounted_[file] || trail[file] != Graph::unreached;
  }

  // A file that a changed one used to refer to is accounted for by that change.
  void account_at_base() {
    std::size_t versions = 0;
    for (const FileId file : changed_) {
      const std::string& path = path_of(file);
      if (language_scanning(path) == nullptr || !(is_accounted_[file] || has_test_name(path)) ||
          ++versions > max_base_versions)
        continue;
      const Summary before = scan(path, tree_->read_at_base(file).value_or(""));
      for (const Edge& edge : graph_->resolver().links_of(file, before).edges) {
        if (edge.kind != EdgeKind::mention && edge.to < tree_->paths().size() &&
            tree_->is_deleted(edge.to))
          is_accounted_[edge.to] = true;
      }
    }
  }

  // The languages that have tests, and a manifest in the nearest folder that has any.
  [[nodiscard]] std::vector<const Part*> parts_holding(const std::string& path) const {
    std::vector<const Part*> parts;
    any_folder_above(path, [&](std::string_view folder) {
      for (const Part& part : project_->parts()) {
        const auto is_here = [&](const ConfigUse& use) {
          return folder_of(path_of(use.file)) == folder &&
                 part.language->is_manifest(path_of(use.file));
        };
        if (!part.tests.empty() &&
            std::ranges::any_of(part.codebase->layout().configuration, is_here))
          parts.push_back(&part);
      }
      return !parts.empty();
    });
    if (parts.empty()) parts.push_back(nullptr);
    return parts;
  }

  void add_unaccounted(const Part* part, const std::string& path, std::string_view why) {
    add_for_scope(part, "",
                  {.cause = Cause::unaccounted,
                   .file = path,
                   .message = fmt::format("{} changed, {}", path, why)});
  }

  void select_for_unreached(FileId file) {
    const std::string& path = path_of(file);
    const Language* language = language_of_source(path);
    const Part* own = project_->part_of(language);
    if (language == nullptr ||
        (language->is_compiled() && (own == nullptr || own->tests.empty()))) {
      for (const Part* part : parts_holding(path))
        add_unaccounted(part, path, "and nothing shows which tests use it");
      return;
    }
    if (!tree_->is_deleted(file)) selection_.untested.push_back(path);
    const auto holds = [&](const std::string& folder) { return is_under(path, folder); };
    if (!has_test_name(path) && std::ranges::any_of(own->codebase->layout().conventions, holds))
      add_unaccounted(own, path, "and the framework may load it by its name");
  }

  void select_for_native_code() {
    for (const Part& part : project_->parts()) {
      if (!part.codebase->layout().builds_native_code) continue;
      const auto native = std::ranges::find_if(changed_, [&](FileId file) {
        return is_foreign(path_of(file)) && !is_test_code(path_of(file));
      });
      if (native != changed_.end())
        add_unaccounted(&part, path_of(*native), "and may be built into an extension");
    }
  }

  void account_for_changes() {
    std::vector<FileId> tests;
    for_tests_of(nullptr, [&](const Test& test) { tests.push_back(test.file); });
    account_for(selector_->used_by(tests));
    const auto is_open = [&](FileId file) {
      const std::string& path = path_of(file);
      const bool is_other_settings = is_configuration(path) && !is_foreign(path) &&
                                     !is_under(project_->folder(), folder_of(path));
      return !is_accounted_[file] && is_under(path, project_->folder()) && !is_other_settings &&
             !is_documentation(path) && !is_auxiliary(path);
    };
    if (!selection_.is_all && std::ranges::any_of(changed_, [&](FileId file) {
          return is_open(file) && tree_->is_deleted(file) && !is_source(path_of(file));
        }))
      account_at_base();
    for (const FileId file : changed_) {
      if (is_open(file)) select_for_unreached(file);
    }
    select_for_native_code();
  }

  Selector* selector_;
  const Project* project_;
  const Tree* tree_;
  Graph* graph_;
  const std::vector<Change>* changes_;
  std::vector<FileId> changed_;
  std::vector<bool> is_accounted_;
  // The kinds of change that a warning could hide.
  bool has_code_ = false;       // What a computed import could load.
  bool has_readable_ = false;   // What a computed path in any code could read.
  bool has_auxiliary_ = false;  // What only a test would read.
  Selection selection_;
};

}  // namespace

Selection Selector::select(const std::vector<Change>& changes) {
  return SelectionRules(*this, changes).apply();
}

}  // namespace annals::impact
