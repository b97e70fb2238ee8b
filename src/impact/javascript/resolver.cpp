// JavaScript's specifiers.
#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/core/resolver.hpp"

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

// Under every condition.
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

bool Resolver::add_module_file(const std::string& path, Found& found) const {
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

bool Resolver::add_module(const std::string& path, Found& found) const {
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
        found.push_back(static_cast<FileId>(tree_->paths().size()) +
                        static_cast<FileId>(package - packages_->all().data()));
    }
  }
  add_module_file(joined(real, "index"), found);
  if (found.size() == own) found.resize(before);
  return found.size() > before;
}

bool Resolver::add_alias_targets(const std::string& from, std::string_view specifier,
                                 const Suite& suite, const Alias& alias, Found& found) const {
  bool is_missing = alias.targets.empty();
  for (const std::string& target : alias.targets) {
    const std::string name = alias.find.replace(specifier, target, alias.replaces_whole);
    const bool is_path = is_relative(name) || name.starts_with('/');
    if (is_relative(name)) add_module(joined(folder_of(from), name), found);
    if (name.starts_with('/')) add_module(joined("", name), found);
    add_module(joined(suite.root, "./" + name), found);
    is_missing = is_missing || (is_path ? !contains(name, "node_modules")
                                        : add_bare(from, name, found) == Outcome::missing);
  }
  return is_missing;
}

// A runner's aliases also hold in the other packages that its tests reach.
Resolver::Outcome Resolver::add_aliased(const std::string& from, std::string_view specifier,
                                        bool of_own_suites, Found& found) const {
  Outcome outcome = Outcome::external;
  for (const Suite& suite : *suites_) {
    if (suite.aliases.empty() || is_under(from, suite.folder) != of_own_suites) continue;
    for (const Alias& alias : suite.aliases) {
      if (!alias.find.find(specifier)) continue;
      const std::size_t before = found.size();
      const bool is_missing = add_alias_targets(from, specifier, suite, alias, found);
      if (found.size() > before) outcome = Outcome::found;
      if (outcome == Outcome::external && is_missing) outcome = Outcome::missing;
    }
  }
  return outcome;
}

Resolver::Outcome Resolver::add_by_compiler(const std::string& from, std::string_view specifier,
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
  if (is_found) return Outcome::found;
  return is_mapped && found.empty() ? Outcome::missing : Outcome::external;
}

Resolver::Outcome Resolver::add_from_package(const Package& package, const std::string& subpath,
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
  if (targets.empty()) return Outcome::missing;
  Found own;
  for (const std::string& target : targets) add_module(joined(package.folder, "./" + target), own);
  // Build output may come from any of the package's files.
  if (std::ranges::all_of(own, [&](FileId file) {
        return file < tree_->paths().size() && is_declaration(tree_->paths()[file]);
      }))
    own.push_back(static_cast<FileId>(tree_->paths().size()) +
                  static_cast<FileId>(&package - packages_->all().data()));
  found.insert(found.end(), own.begin(), own.end());
  return Outcome::found;
}

Resolver::Outcome Resolver::add_bare(const std::string& from, std::string_view specifier,
                                     Found& found, int depth) const {
  const Outcome by_compiler = add_by_compiler(from, specifier, found);
  if (by_compiler == Outcome::found) return by_compiler;
  const Package* own = packages_->holding(from);
  if (specifier.starts_with('#') && own != nullptr && depth < max_import_hops) {
    const std::vector<std::string> targets = targets_in(own->manifest["imports"], specifier);
    bool is_known = false;
    for (const std::string& target : targets) {
      const bool is_there = is_relative(target)
                                ? add_module(joined(own->folder, target), found)
                                : add_bare(from, target, found, depth + 1) != Outcome::missing;
      is_known = is_known || is_there;
    }
    return is_known ? Outcome::found : Outcome::missing;
  }
  const std::size_t before = found.size();
  const std::string_view name = package_name_in(specifier);
  const std::vector<const Package*> named = packages_->named(name);
  for (const Package* package : named)
    add_from_package(*package, "." + std::string(specifier.substr(name.size())), found);
  for (const Suite& suite : *suites_) {
    for (const std::string& folder : suite.module_folders)
      add_module(joined(folder, specifier), found);
  }
  if (name == "$lib")
    add_module(joined(packages_->folder_holding(from),
                      "src/lib" + std::string(specifier.substr(name.size()))),
               found);
  if (found.size() > before) return Outcome::found;
  return named.empty() && could_be_installed(specifier) ? by_compiler : Outcome::missing;
}

Resolver::Outcome Resolver::add_specifier(const std::string& from, std::string_view specifier,
                                          Found& found) const {
  specifier = specifier.substr(0, specifier.find('?'));
  const Outcome aliased = add_aliased(from, specifier, true, found);
  if (is_relative(specifier) || specifier.starts_with('/')) {
    const std::string path = is_relative(specifier)
                                 ? joined(folder_of(from), specifier)
                                 : joined(packages_->folder_holding(from), specifier.substr(1));
    // "./x/" and "." mean the folder, even beside a file of that name.
    if (specifier.ends_with('/') || specifier.ends_with('.'))
      add_module_file(joined(path, "index"), found);
    if (specifier.starts_with('/'))
      add_module(joined(packages_->folder_holding(from), "public" + std::string(specifier)), found);
    return add_module(path, found) || !found.empty() || is_installed(path) ? Outcome::found
                                                                           : Outcome::missing;
  }
  if (aliased == Outcome::found) return aliased;
  Outcome outcome = contains(specifier, ":") ? Outcome::external : add_bare(from, specifier, found);
  if (outcome != Outcome::found && add_aliased(from, specifier, false, found) == Outcome::found)
    outcome = Outcome::found;
  // Jest mocks an installed package unasked.
  const std::string_view name = specifier.substr(specifier.starts_with("node:") ? 5 : 0);
  for (auto [mock, end] = mocks_.equal_range(name); mock != end; ++mock)
    found.push_back(mock->second);
  return outcome == Outcome::external ? aliased : outcome;
}

void Resolver::add_mocks(Found& found) const {
  for (const FileId file : Found(found)) {
    if (file >= tree_->paths().size()) continue;
    const std::string& path = tree_->paths()[file];
    add_module_file(joined(folder_of(path), "__mocks__/" + std::string(file_name(path))), found);
  }
}

void Resolver::add_jsx_runtime(const std::string& from, const std::string& pragma,
                               Found& found) const {
  std::vector<std::string> sources;
  any_folder_above(from, [&](std::string_view folder) {
    for (const CompilerOptions& options : packages_->options_in(folder)) {
      if (!options.jsx_source.empty()) sources.push_back(options.jsx_source);
    }
    return false;
  });
  for (const Suite& suite : *suites_)
    sources.insert(sources.end(), suite.jsx_sources.begin(), suite.jsx_sources.end());
  if (!pragma.empty() || sources.empty()) sources = {pragma.empty() ? "react" : pragma};
  for (const std::string& source : sources) {
    for (const char* runtime : {"/jsx-runtime", "/jsx-dev-runtime"})
      add_specifier(from, source + runtime, found);
  }
}

}  // namespace annals::impact
