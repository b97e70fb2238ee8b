#include "impact/go/go.hpp"

#include <map>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/glob.hpp"
#include "impact/go/runner.hpp"
#include "impact/go/syntax.hpp"

namespace annals::impact {
namespace {

bool is_go_test(std::string_view path) { return path.ends_with("_test.go"); }

bool is_go_configuration(std::string_view path) {
  return is_among(file_name(path), {"go.mod", "go.sum", "go.work", "go.work.sum"});
}

// The pattern ./... skips these.
bool is_hidden_from_go(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), [](std::string_view name) {
    return name.starts_with('_') || name.starts_with('.') || name == "testdata" || name == "vendor";
  });
}

// Those of GOFLAGS=-tags=a,b.
std::vector<std::string> build_tags(const Environment& environment) {
  std::vector<std::string> tags;
  for (const std::string_view flag : split(environment.get("GOFLAGS"), ' ')) {
    if (!starts_with_one_of(flag, {"-tags=", "--tags="})) continue;
    for (const std::string_view tag : split(flag.substr(flag.find('=') + 1), ','))
      tags.emplace_back(tag);
  }
  return tags;
}

// Each package is two groups: what it builds, and what its tests add to that.
class GoCodebase final : public Codebase {
 public:
  explicit GoCodebase(const CodebaseRequest& request)
      : tree_(request.tree),
        first_group_(request.first_group),
        tags_(build_tags(tree_->environment())) {
    Layout& layout = edit_layout();
    for (FileId file = 0; file < tree_->paths().size(); ++file) {
      const std::string& path = tree_->paths()[file];
      const std::string folder(folder_of(path));
      if (is_go_configuration(path)) {
        layout.configuration.push_back({file, folder});
        add_module_names(file);
      }
      if (!path.ends_with(".go") || !packages_.try_emplace(folder, folders_.size()).second)
        continue;
      folders_.push_back(folder);
      layout.groups.insert(layout.groups.end(),
                           {joined(folder, "*.go"), joined(folder, "*_test.go")});
    }
  }

  [[nodiscard]] std::optional<Test> as_test(FileId file, bool /*is_named*/) const override {
    const std::string& path = tree_->paths()[file];
    const std::optional<std::string> module =
        is_go_test(path) ? module_holding(path) : std::nullopt;
    if (!module || is_hidden_from_go(below(*module, path)) || !is_built(file)) return std::nullopt;
    const FileId own = group_of(packages_.find(folder_of(path))->second);
    return Test{.file = file,
                .suite = {&runners::go_test(), joined(*module, "go.mod"), *module},
                .loads = {own, own + 1}};
  }

  Resolution resolve(const std::string& from, const Reference& reference,
                     Found& found) const override {
    const std::string& name = reference.text;
    if (reference.link == Link::glob) {
      add_matches(*tree_, with_contents(joined(escaped_for_glob(folder_of(from)), name)), found);
    } else if (reference.link == Link::optional) {
      add_package(joined(folder_of(from), name), found);
      add_package(joined(module_holding(from).value_or(""), name), found);
    } else if (reference.link == Link::import) {
      any_folder_above(name + "/", [&](std::string_view module) {
        for (auto [entry, end] = modules_.equal_range(module); entry != end; ++entry)
          add_package(joined(entry->second, below(module, name)), found);
        return false;
      });
      add_package(joined(module_holding(from).value_or(""), "vendor/" + name), found);
    }
    return Resolution::found;
  }

  [[nodiscard]] std::vector<Edge> members_of(std::size_t group) const override {
    const std::string& folder = folders_[group / 2];
    const bool is_of_tests = group % 2 == 1;
    std::vector<Edge> edges;
    for (auto [file, end] = tree_->range_under(folder); file < end; ++file) {
      const std::string_view name = below(folder, tree_->paths()[file]);
      if (is_of_tests && name.starts_with("testdata/")) edges.push_back({file, EdgeKind::read});
      if (!is_of_tests && name.ends_with(".h")) edges.push_back({file});
      const bool is_compiled = is_among(
          extension_of(name), {".go", ".c", ".h", ".cc", ".cpp", ".s", ".S", ".m", ".syso"});
      if (!is_compiled || contains(name, "/") || is_go_test(name) != is_of_tests) continue;
      // A change to its constraint may have taken it out of the build.
      const bool is_used = !name.ends_with(".go") || tree_->is_deleted(file) || is_built(file);
      if (is_used || std::ranges::binary_search(tree_->changed(), file))
        edges.push_back({file, is_used ? EdgeKind::import : EdgeKind::mention});
    }
    return edges;
  }

 private:
  // The group of its tests is the next.
  [[nodiscard]] FileId group_of(std::size_t package) const {
    return first_group_ + static_cast<FileId>(2 * package);
  }

  [[nodiscard]] bool is_built(FileId file) const {
    return is_built_here(tree_->paths()[file], tree_->read(file).value_or(""), tags_);
  }

  [[nodiscard]] std::optional<std::string> module_holding(std::string_view path) const {
    std::optional<std::string> module;
    any_folder_above(path, [&](std::string_view folder) {
      if (tree_->find(joined(folder, "go.mod"))) module = folder;
      return module.has_value();
    });
    return module;
  }

  // Any module of the repository may be used: by a workspace, or by `replace NAME => ./FOLDER`.
  void add_module_names(FileId manifest) {
    const std::string& path = tree_->paths()[manifest];
    if (path.ends_with(".sum")) return;
    const std::string text = tree_->read(manifest).value_or("");
    if (const std::string name = module_path_in(text); !name.empty())
      modules_.emplace(name, folder_of(path));
    for (const std::string_view line : split(text, '\n')) {
      const std::size_t arrow = line.find("=>");
      if (arrow == std::string_view::npos) continue;
      std::string_view name = trim(line.substr(0, arrow));
      if (name.starts_with("replace ")) name = trim(name.substr(8));
      const std::string_view target = trim(line.substr(arrow + 2));
      if (is_relative(target))
        modules_.emplace(name.substr(0, name.find(' ')),
                         joined(folder_of(path), target.substr(0, target.find(' '))));
    }
  }

  void add_package(const std::string& folder, Found& found) const {
    if (const auto package = packages_.find(folder); package != packages_.end())
      found.push_back(group_of(package->second));
  }

  const Tree* tree_;
  FileId first_group_;
  std::vector<std::string> tags_;
  std::vector<std::string> folders_;                              // By package.
  std::map<std::string, std::size_t, std::less<>> packages_;      // By folder.
  std::multimap<std::string, std::string, std::less<>> modules_;  // Their folders, by their paths.
};

class Go final : public Language {
 public:
  [[nodiscard]] bool is_source(std::string_view path) const override {
    return path.ends_with(".go");
  }
  [[nodiscard]] bool has_test_name(std::string_view path) const override {
    return is_go_test(path);
  }
  [[nodiscard]] bool is_manifest(std::string_view path) const override {
    return is_among(file_name(path), {"go.mod", "go.work"});
  }
  [[nodiscard]] bool is_configuration(std::string_view path) const override {
    return is_go_configuration(path);
  }
  void scan(std::string_view /*path*/, std::string_view content, Notes& notes) const override {
    scan_go(content, notes);
  }
  [[nodiscard]] std::unique_ptr<Codebase> open(const CodebaseRequest& request) const override {
    return std::make_unique<GoCodebase>(request);
  }
};

}  // namespace

const Language& go() {
  static const Go language;
  return language;
}

}  // namespace annals::impact
