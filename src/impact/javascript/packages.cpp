#include "impact/javascript/packages.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/javascript/evaluator.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

constexpr std::initializer_list<const char*> dependency_lists = {
    "dependencies", "devDependencies", "peerDependencies", "optionalDependencies"};

bool is_new(std::vector<FileId>& seen, FileId file) {
  if (std::ranges::find(seen, file) != seen.end()) return false;
  seen.push_back(file);
  return true;
}

}  // namespace

bool Package::depends_on(std::string_view name) const {
  return std::ranges::any_of(dependency_lists,
                             [&](const char* list) { return manifest[list][name].is_set(); });
}

std::string_view package_name_in(std::string_view specifier) {
  return specifier.substr(
      0, specifier.find('/', specifier.starts_with('@') ? specifier.find('/') + 1 : 0));
}

std::string compiler_path(const CompilerOptions& options, std::string_view folder,
                          std::string_view path) {
  constexpr std::string_view own_folder = "${configDir}";
  return path.starts_with(own_folder)
             ? joined(options.folder, "." + std::string(path.substr(own_folder.size())))
             : joined(folder, path);
}

Packages::Packages(const Tree& tree) : tree_(&tree) {
  for (const FileId file : tree.ending_in("package.json")) {
    if (tree.is_deleted(file)) continue;
    const std::string folder(folder_of(tree.paths()[file]));
    by_folder_[folder] = packages_.size();
    packages_.push_back({folder, read(file, folder)});
    by_name_.emplace(packages_.back().manifest["name"].text, packages_.size() - 1);
  }
  for (const Package& package : packages_) add_names_given_by(package);
  for (const char* name : {"tsconfig.json", "jsconfig.json", "tsconfig.test.json",
                           "tsconfig.spec.json", "tsconfig.base.json"}) {
    for (const FileId file : tree.ending_in(name)) {
      std::vector<FileId> seen;
      add_options(file, std::string(folder_of(tree.paths()[file])), seen);
    }
  }
}

// A dependency on a folder may give it any name.
void Packages::add_names_given_by(const Package& package) {
  for (const char* list : dependency_lists) {
    for (const std::string& name : package.manifest[list].keys) {
      const std::string& version = package.manifest[list][name].text;
      const std::string_view other = std::string_view(version).substr(version.find(':') + 1);
      for (const Package* target :
           named(version.starts_with("workspace:") ? other.substr(0, other.find('@', 1)) : ""))
        by_name_.emplace(name, static_cast<std::size_t>(target - packages_.data()));
      if (!version.starts_with("file:") && !version.starts_with("link:")) continue;
      if (const auto target = by_folder_.find(joined(package.folder, version.substr(5)));
          target != by_folder_.end())
        by_name_.emplace(name, target->second);
    }
  }
}

Value Packages::read(FileId file, const std::string& scope) {
  const std::optional<std::string> text = tree_->read(file);
  Value value = read_data(text.value_or(""));
  const bool is_blank = text && lex_script(*text, false).all.empty();
  if (!value.is_object() && !is_blank && !tree_->is_deleted(file))
    faults_.push_back({{tree_->paths()[file], 0, "it is not JSON in UTF-8"}, scope});
  return value;
}

std::optional<FileId> Packages::find_config(std::string_view from, const std::string& name) const {
  std::string path = joined(from, name);
  if (const auto found = named(package_name_in(name)); !is_relative(name) && !found.empty())
    path = joined(found.front()->folder, "." + name.substr(package_name_in(name).size()));
  for (const char* ending : {"", ".json", "/tsconfig.json"}) {
    if (const std::optional<FileId> file = tree_->find(joined("", path + ending))) return file;
  }
  return std::nullopt;
}

void Packages::extend(CompilerOptions& options, FileId file, const std::string& scope,
                      std::vector<FileId>& seen) {
  if (!is_new(seen, file)) return;
  uses_.push_back({file, scope});
  const std::string folder(folder_of(tree_->paths()[file]));
  const Value config = read(file, scope);
  for (const std::string& parent : config["extends"].texts()) {
    if (const std::optional<FileId> found = find_config(folder, parent))
      extend(options, *found, scope, seen);
  }
  const Value& own = config["compilerOptions"];
  if (own["baseUrl"].is_text())
    options.base_url = compiler_path(options, folder, own["baseUrl"].text);
  if (own["jsxImportSource"].is_text()) options.jsx_source = own["jsxImportSource"].text;
  if (!own["paths"].is_object()) return;
  options.paths = own["paths"];
  options.paths_folder = folder;
}

void Packages::add_options(FileId file, const std::string& scope, std::vector<FileId>& seen) {
  if (!is_new(seen, file)) return;
  CompilerOptions options{.folder = std::string(folder_of(tree_->paths()[file]))};
  std::vector<FileId> parents;
  extend(options, file, scope, parents);
  options_[scope].push_back(options);
  for (const Value& reference : read_data(tree_->read(file).value_or(""))["references"].as_list()) {
    const std::optional<FileId> found = find_config(options.folder, "./" + reference["path"].text);
    // One that has a folder of its own speaks for the files there.
    if (found && !tree_->paths()[*found].ends_with("/tsconfig.json"))
      add_options(*found, scope, seen);
  }
}

const Package* Packages::holding(std::string_view path) const {
  auto found = by_folder_.end();
  any_folder_above(path, [&](std::string_view folder) {
    return (found = by_folder_.find(folder)) != by_folder_.end();
  });
  return found != by_folder_.end() ? &packages_[found->second] : nullptr;
}

std::string Packages::folder_holding(std::string_view path) const {
  const Package* package = holding(path);
  return package != nullptr ? package->folder : "";
}

std::vector<const Package*> Packages::named(std::string_view name) const {
  std::vector<const Package*> found;
  for (auto [entry, end] = by_name_.equal_range(name); entry != end && !name.empty(); ++entry)
    found.push_back(&packages_[entry->second]);
  return found;
}

std::vector<std::string> Packages::with_dependents(const std::string& folder) const {
  std::vector<std::string> folders{folder};
  for (std::size_t at = 0; at < folders.size(); ++at) {
    const auto own = by_folder_.find(folders[at]);
    if (own == by_folder_.end()) continue;
    for (const Package& other : packages_) {
      // The top often lists every package, though its folder holds them too.
      if (!is_under(folder, other.folder) &&
          other.depends_on(packages_[own->second].manifest["name"].text) &&
          std::ranges::find(folders, other.folder) == folders.end())
        folders.push_back(other.folder);
    }
  }
  return folders;
}

std::span<const CompilerOptions> Packages::options_in(std::string_view folder) const {
  const auto found = options_.find(folder);
  return found != options_.end() ? found->second : std::span<const CompilerOptions>();
}

}  // namespace annals::impact
