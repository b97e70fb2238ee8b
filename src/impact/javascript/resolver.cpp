#include "impact/javascript/resolver.hpp"

#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/glob.hpp"
#include "impact/core/paths.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

constexpr int max_import_hops = 4;

// Of the keys of a table with "*" patterns: the one that fits best, and what its star stands for.
std::optional<std::pair<const Value*, std::string_view>> best_entry(const Value& table,
                                                                    std::string_view name) {
  std::optional<std::pair<const Value*, std::string_view>> best;
  std::pair<std::size_t, std::size_t> best_lengths;
  for (std::size_t at = 0; at < table.keys.size(); ++at) {
    const std::string_view key = table.keys[at];
    if (key == name) return std::pair(&table.items[at], std::string_view());
    const std::size_t star = key.find('*');
    if (star == std::string_view::npos || name.size() + 1 < key.size() ||
        !name.starts_with(key.substr(0, star)) || !name.ends_with(key.substr(star + 1)))
      continue;
    if (best && std::pair(star, key.size()) < best_lengths) continue;
    best = {&table.items[at], name.substr(star, name.size() + 1 - key.size())};
    best_lengths = {star, key.size()};
  }
  return best;
}

// Those of every condition, such as "import" and "require".
void add_targets(const Value& entry, std::string_view starred, std::vector<std::string>& targets) {
  for (const Value& item : entry.items) add_targets(item, starred, targets);
  if (!entry.is_text()) return;
  const std::vector<std::string_view> parts = split(entry.text, '*');
  targets.push_back(join({parts.begin(), parts.end()}, starred));
}

std::vector<std::string> targets_in(const Value& table, std::string_view name) {
  std::vector<std::string> targets;
  if (const auto entry = best_entry(table, name))
    add_targets(*entry->first, entry->second, targets);
  return targets;
}

bool could_be_installed(std::string_view specifier) {
  return !specifier.empty() && !specifier.starts_with("@/") && !specifier.starts_with('~') &&
         !specifier.starts_with('#') && !specifier.starts_with("$lib");
}

}  // namespace

ScriptResolver::ScriptResolver(const Tree& tree, const Packages& packages,
                               const std::vector<RunnerSettings>& suites, FileId first_group)
    : tree_(&tree),
      packages_(&packages),
      suites_(&suites),
      first_group_(first_group),
      mocks_all_(std::ranges::any_of(suites, &RunnerSettings::mocks_all)) {
  constexpr std::string_view mocks_folder = "__mocks__/";
  for (FileId file = 0; file < tree.paths().size(); ++file) {
    const std::string_view path = tree.paths()[file];
    const std::string_view platform =
        extension_of(path.substr(0, path.size() - extension_of(path).size()));
    if (is_among(platform, {".ios", ".android", ".native", ".web"}) &&
        std::ranges::count(platforms_, platform) == 0)
      platforms_.emplace_back(platform);
    if (const std::size_t at = path.rfind(mocks_folder); at != std::string_view::npos) {
      std::string_view name = path.substr(at + mocks_folder.size());
      name.remove_suffix(extension_of(name).size());
      mocks_.emplace(name.ends_with("/index") ? folder_of(name) : name, file);
    }
  }
}

Resolution ScriptResolver::resolve(const std::string& from, const Reference& reference,
                                   Found& found) const {
  const std::string& text = reference.text;
  Resolution resolution = Resolution::found;
  if (reference.link == Link::glob) {
    // A pattern from the top of a site is taken from the file's package.
    add_matches(*tree_,
                is_relative(text)
                    ? joined(escaped_for_glob(folder_of(from)), text)
                    : joined(escaped_for_glob(packages_->folder_holding(from)), "./" + text),
                found);
  } else if (reference.link == Link::jsx) {
    add_jsx_runtime(from, text, found);
  } else if (reference.link == Link::guess) {
    add_module_file(joined(folder_of(from), text), found);
    add_module_file(joined(folder_of(from), text + "/index"), found);
  } else if (reference.link != Link::mention) {
    resolution = add_specifier(from, text, found);
    if (reference.link == Link::mock || mocks_all_) add_mocks(found);
  }
  drop_shadowed(from, found);
  return resolution;
}

// Of a script and its declarations, JavaScript loads only the first, and a check of types only
// reads the second.
void ScriptResolver::drop_shadowed(const std::string& from, Found& found) const {
  const bool wants_types = is_declaration(from) || is_type_test(from);
  if (found.size() != 2 || (!wants_types && !extension_of(from).ends_with("js")) ||
      std::ranges::max(found) >= tree_->paths().size())
    return;
  const auto declares = [&](FileId file) { return is_declaration(tree_->paths()[file]); };
  const auto is_plain = [&](FileId file) {
    return extension_of(tree_->paths()[file]).ends_with("js");
  };
  if (std::ranges::any_of(found, declares) && std::ranges::any_of(found, is_plain))
    std::erase_if(found, [&](FileId file) { return declares(file) != wants_types; });
}

Found ScriptResolver::setup_files(const std::string& root, const std::string& specifier) const {
  Found found;
  if (!add_module(joined(root, specifier), found) &&
      !add_module(joined(root, specifier + "/jest-preset"), found))
    add_specifier(joined(root, "settings"), specifier, found);
  return found;
}

bool ScriptResolver::add_module_file(const std::string& path, Found& found) const {
  const std::size_t before = found.size();
  const auto add_with_extension = [&](std::string_view stem, bool takes_data) {
    for (const FileId file : tree_->with_stem(stem)) {
      const std::string& other = tree_->paths()[file];
      if (is_script(other) ||
          (takes_data && is_among(extension_of(other), {".json", ".vue", ".svelte", ".node"})))
        found.push_back(file);
    }
  };
  if (is_script(path)) {
    add_with_extension(std::string_view(path).substr(0, path.size() - extension_of(path).size()),
                       false);
  } else if (!extension_of(path).empty()) {
    if (const std::optional<FileId> file = tree_->find(path)) found.push_back(*file);
  }
  if (found.size() == before) add_with_extension(path, true);
  for (const std::string& platform : platforms_) add_with_extension(path + platform, false);
  if (found.size() == before) {
    if (const std::optional<FileId> file = tree_->find(path)) found.push_back(*file);
  }
  return found.size() > before;
}

bool ScriptResolver::add_module(const std::string& path, Found& found) const {
  const std::size_t before = found.size();
  const std::string real = tree_->followed(path);
  // A link on the way is an input too.
  if (real != path) {
    any_folder_above(path + "/", [&](std::string_view start) {
      const std::optional<FileId> link = tree_->find(start);
      if (link) found.push_back(*link);
      return link.has_value();
    });
  }
  const auto loads = [&](std::size_t from) {
    return std::any_of(found.begin() + static_cast<std::ptrdiff_t>(from), found.end(),
                       [&](FileId file) {
                         return !is_declaration(tree_->paths()[file]) && !tree_->is_deleted(file);
                       });
  };
  const std::size_t own = found.size();
  if (add_module_file(real, found) && loads(own)) return true;
  if (const Package* package = packages_->holding(real + "/");
      package != nullptr && package->folder == real) {
    for (const char* field : {"main", "module"}) {
      if (!package->manifest[field].is_text()) continue;
      const std::string main = joined(real, "./" + package->manifest[field].text);
      if (!add_module_file(main, found) && !add_module_file(joined(main, "index"), found))
        found.push_back(group_of(*package));
    }
  }
  add_module_file(joined(real, "index"), found);
  if (found.size() == own) found.resize(before);
  return found.size() > before;
}

bool ScriptResolver::add_alias_targets(const std::string& from, std::string_view specifier,
                                       const RunnerSettings& suite, const Alias& alias,
                                       Found& found) const {
  bool is_missing = alias.targets.empty();
  for (const std::string& target : alias.targets) {
    const std::string name = alias.find.replace(specifier, target, alias.replaces_whole);
    const bool is_path = is_relative(name) || name.starts_with('/');
    if (is_relative(name)) add_module(joined(folder_of(from), name), found);
    if (name.starts_with('/')) add_module(joined("", name), found);
    add_module(joined(suite.root, "./" + name), found);
    is_missing = is_missing || (is_path ? !contains(name, "node_modules")
                                        : add_bare(from, name, found) == Resolution::missing);
  }
  return is_missing;
}

// A runner's aliases also hold in the other packages that its tests reach.
Resolution ScriptResolver::add_aliased(const std::string& from, std::string_view specifier,
                                       bool of_own_suites, Found& found) const {
  Resolution resolution = Resolution::external;
  for (const RunnerSettings& suite : *suites_) {
    if (suite.aliases.empty() || is_under(from, suite.folder) != of_own_suites) continue;
    for (const Alias& alias : suite.aliases) {
      if (!alias.find.is_in(specifier)) continue;
      const std::size_t before = found.size();
      const bool is_missing = add_alias_targets(from, specifier, suite, alias, found);
      if (found.size() > before) resolution = Resolution::found;
      if (resolution == Resolution::external && is_missing) resolution = Resolution::missing;
    }
  }
  return resolution;
}

Resolution ScriptResolver::add_by_compiler(const std::string& from, std::string_view specifier,
                                           Found& found) const {
  bool is_mapped = false;
  const bool is_found = any_folder_above(from, [&](std::string_view folder) {
    const std::size_t before = found.size();
    for (const CompilerOptions& options : packages_->options_in(folder)) {
      for (const std::string& target : targets_in(options.paths, specifier)) {
        add_module(compiler_path(options, options.base_url.value_or(options.paths_folder), target),
                   found);
        is_mapped =
            is_mapped || (!contains(target, "node_modules") && !options.paths["*"].is_set());
      }
      if (options.base_url && found.size() == before)
        add_module(joined(*options.base_url, specifier), found);
    }
    return std::any_of(
        found.begin() + static_cast<std::ptrdiff_t>(before), found.end(), [&](FileId file) {
          return file >= tree_->paths().size() || !is_declaration(tree_->paths()[file]);
        });
  });
  if (is_found) return Resolution::found;
  return is_mapped && found.empty() ? Resolution::missing : Resolution::external;
}

Resolution ScriptResolver::add_from_package(const Package& package, const std::string& subpath,
                                            Found& found) const {
  const Value& exports = package.manifest["exports"];
  std::vector<std::string> targets;
  if (!exports.keys.empty() && exports.keys.front().starts_with('.')) {
    targets = targets_in(exports, subpath);
  } else if (exports.is_set() && subpath == ".") {
    add_targets(exports, "", targets);
  } else if (!exports.is_set()) {
    targets = {subpath};
  }
  if (targets.empty()) return Resolution::missing;
  Found own;
  for (const std::string& target : targets) add_module(joined(package.folder, "./" + target), own);
  // Build output may come from any of the package's files.
  if (std::ranges::all_of(own, [&](FileId file) {
        return file < tree_->paths().size() && is_declaration(tree_->paths()[file]);
      }))
    own.push_back(group_of(package));
  found.insert(found.end(), own.begin(), own.end());
  return Resolution::found;
}

Resolution ScriptResolver::add_bare(const std::string& from, std::string_view specifier,
                                    Found& found, int depth) const {
  const Resolution by_compiler = add_by_compiler(from, specifier, found);
  if (by_compiler == Resolution::found) return by_compiler;
  const Package* own = packages_->holding(from);
  if (specifier.starts_with('#') && own != nullptr && depth < max_import_hops) {
    const std::vector<std::string> targets = targets_in(own->manifest["imports"], specifier);
    bool is_known = false;
    for (const std::string& target : targets) {
      const bool is_there = is_relative(target)
                                ? add_module(joined(own->folder, target), found)
                                : add_bare(from, target, found, depth + 1) != Resolution::missing;
      is_known = is_known || is_there;
    }
    return is_known ? Resolution::found : Resolution::missing;
  }
  const std::size_t before = found.size();
  const std::string_view name = package_name_in(specifier);
  const std::vector<const Package*> named = packages_->named(name);
  for (const Package* package : named)
    add_from_package(*package, "." + std::string(specifier.substr(name.size())), found);
  for (const RunnerSettings& suite : *suites_) {
    for (const std::string& folder : suite.module_folders)
      add_module(joined(folder, specifier), found);
  }
  if (name == "$lib")
    add_module(joined(packages_->folder_holding(from),
                      "src/lib" + std::string(specifier.substr(name.size()))),
               found);
  if (found.size() > before) return Resolution::found;
  return named.empty() && could_be_installed(specifier) ? by_compiler : Resolution::missing;
}

Resolution ScriptResolver::add_specifier(const std::string& from, std::string_view specifier,
                                         Found& found) const {
  specifier = specifier.substr(0, specifier.find('?'));
  const Resolution aliased = add_aliased(from, specifier, true, found);
  if (is_relative(specifier) || specifier.starts_with('/')) {
    const std::string path = is_relative(specifier)
                                 ? joined(folder_of(from), specifier)
                                 : joined(packages_->folder_holding(from), specifier.substr(1));
    // "./x/" and "." mean the folder, even beside a file of that name.
    if (specifier.ends_with('/') || specifier.ends_with('.'))
      add_module_file(joined(path, "index"), found);
    if (specifier.starts_with('/'))
      add_module(joined(packages_->folder_holding(from), "public" + std::string(specifier)), found);
    return add_module(path, found) || !found.empty() || is_installed(path) ? Resolution::found
                                                                           : Resolution::missing;
  }
  if (aliased == Resolution::found) return aliased;
  Resolution resolution =
      contains(specifier, ":") ? Resolution::external : add_bare(from, specifier, found);
  if (resolution != Resolution::found &&
      add_aliased(from, specifier, false, found) == Resolution::found)
    resolution = Resolution::found;
  // Jest uses the mock of an installed package without a call of jest.mock().
  const std::string_view name = specifier.substr(specifier.starts_with("node:") ? 5 : 0);
  for (auto [mock, end] = mocks_.equal_range(name); mock != end; ++mock)
    found.push_back(mock->second);
  return resolution == Resolution::external ? aliased : resolution;
}

void ScriptResolver::add_mocks(Found& found) const {
  for (const FileId file : Found(found)) {
    if (file >= tree_->paths().size()) continue;
    const std::string& path = tree_->paths()[file];
    add_module_file(joined(folder_of(path), "__mocks__/" + std::string(file_name(path))), found);
  }
}

void ScriptResolver::add_jsx_runtime(const std::string& from, const std::string& pragma,
                                     Found& found) const {
  std::vector<std::string> sources;
  any_folder_above(from, [&](std::string_view folder) {
    for (const CompilerOptions& options : packages_->options_in(folder)) {
      if (!options.jsx_source.empty()) sources.push_back(options.jsx_source);
    }
    return false;
  });
  for (const RunnerSettings& suite : *suites_)
    sources.insert(sources.end(), suite.jsx_sources.begin(), suite.jsx_sources.end());
  if (!pragma.empty() || sources.empty()) sources = {pragma.empty() ? "react" : pragma};
  for (const std::string& source : sources) {
    for (const char* runtime : {"/jsx-runtime", "/jsx-dev-runtime"})
      add_specifier(from, source + runtime, found);
  }
}

}  // namespace annals::impact
