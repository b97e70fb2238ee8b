#include "impact/core/resolver.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/glob.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

bool must_resolve(Link link) {
  return link == Link::import || link == Link::located || link == Link::script;
}

EdgeKind edge_kind_of(Link link) {
  switch (link) {
    case Link::type_import:
      return EdgeKind::type;
    case Link::file:
    case Link::tail:
      return EdgeKind::read;
    case Link::located:
    case Link::url:
      return EdgeKind::named;
    case Link::mention:
      return EdgeKind::mention;
    default:
      return EdgeKind::import;
  }
}

Runner runner_imported_as(std::string_view specifier) {
  if (specifier == "@playwright/test" || specifier == "playwright/test" ||
      specifier.starts_with("@playwright/experimental-ct"))
    return Runner::playwright;
  if (specifier == "vitest") return Runner::vitest;
  if (specifier == "@jest/globals") return Runner::jest;
  return specifier == "node:test" ? Runner::node : Runner::unknown;
}

void add_range(std::pair<FileId, FileId> range, std::vector<FileId>& found) {
  for (FileId file = range.first; file < range.second; ++file) found.push_back(file);
}

}  // namespace

Resolver::Resolver(const Tree& tree, const Packages& packages, const std::vector<Suite>& suites)
    : tree_(&tree),
      packages_(&packages),
      suites_(&suites),
      mocks_all_(std::ranges::any_of(suites, &Suite::mocks_all)) {
  constexpr std::string_view mocks_folder = "__mocks__/";
  std::string_view previous;
  for (FileId file = 0; file < tree.paths().size(); ++file) {
    const std::string_view path = tree.paths()[file];
    any_folder_above(path, [&](std::string_view folder) {
      if (is_under(previous, folder)) return true;
      folders_.emplace(file_name(folder), folder);
      return false;
    });
    previous = path;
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

// A pattern from the top of a site is taken from the file's package.
void Resolver::add_glob(const std::string& from, const std::string& glob, Found& found) const {
  const std::string full =
      is_relative(glob) ? joined(escaped_for_glob(folder_of(from)), glob)
                        : joined(escaped_for_glob(packages_->folder_holding(from)), "./" + glob);
  const Pattern pattern = compile_glob(full);
  for (auto [file, end] = tree_->range_under(fixed_folder_of(full)); file < end; ++file) {
    if (pattern.find(tree_->paths()[file])) found.push_back(file);
  }
}

// The working folder may be any that holds the file.
void Resolver::add_path(const std::string& from, const std::string& path, Found& found) const {
  any_folder_above(from, [&](std::string_view folder) {
    const std::string target = tree_->followed(joined(folder, path));
    if (const std::optional<FileId> file = tree_->find(target)) found.push_back(*file);
    add_range(tree_->range_under(target), found);
    return path.starts_with('/');
  });
}

void Resolver::add_tail(const std::string& from, const std::string& tail, bool may_be_folder,
                        Found& found) const {
  // A source file's name alone says too little.
  if (!may_be_folder && is_source(tail) && (is_relative(tail) || !contains(tail, "/"))) {
    if (const std::optional<FileId> file = tree_->find(joined(folder_of(from), tail)))
      found.push_back(*file);
    if (!found.empty() || !contains(tail, "/")) return;
  }
  std::string end = joined("", tail);
  while (end.starts_with("../")) end.erase(0, 3);
  found = tree_->ending_in(end);
  for (auto [folder, last] = folders_.equal_range(file_name(end)); may_be_folder && folder != last;
       ++folder) {
    if (folder->second.ends_with(end)) add_range(tree_->range_under(folder->second), found);
  }
}

// What is loaded with a file, though it does not say so.
void Resolver::add_companions(const std::string& path, Found& found) const {
  const auto add = [&](const std::string& other) {
    if (const std::optional<FileId> file = tree_->find(other)) found.push_back(*file);
  };
  if (const std::string target = tree_->followed(path); target != path) add(target);
  if (is_python(path)) {
    any_folder_above(path, [&](std::string_view folder) {
      add(joined(folder, "__init__.py"));
      return false;
    });
  } else if (has_test_name(path)) {
    add(joined(folder_of(path), "__snapshots__/" + std::string(file_name(path)) + ".snap"));
    add(path + ".snap");
    add_range(tree_->range_under(path + "-snapshots"), found);
  }
}

void Resolver::add_reference(const std::string& from, const Reference& reference,
                             Links& links) const {
  const auto& [link, text, line] = reference;
  const bool in_python = is_python(from) || from.ends_with(".pyi");
  Found found;
  Outcome outcome = Outcome::found;
  if (link >= Link::hidden_code) {
    links.warnings.push_back(reference);
  } else if (link == Link::glob) {
    add_glob(from, text, found);
  } else if (link == Link::file || link == Link::url || link == Link::script) {
    add_path(from, text, found);
    if (link == Link::script && found.empty()) outcome = Outcome::missing;
  } else if (link == Link::tail || link == Link::mention) {
    add_tail(from, text, link == Link::tail, found);
    if (link == Link::mention && in_python) add_python_mention(from, text, found);
  } else if (link == Link::jsx) {
    add_jsx_runtime(from, text, found);
  } else if (in_python) {
    outcome = add_python_module(from, text, found);
  } else {
    outcome = add_specifier(from, text, found);
    if (link == Link::mock || mocks_all_) add_mocks(found);
    if (link == Link::import && links.imported_runner == Runner::unknown)
      links.imported_runner = runner_imported_as(text);
  }
  if (outcome == Outcome::missing && must_resolve(link))
    links.warnings.push_back(
        {Link::hidden_code, "\"" + one_line(valid_utf8(text), 200) + "\" is not found", line});
  for (const FileId file : found) links.edges.push_back({file, edge_kind_of(link)});
}

Links Resolver::links_of(FileId file, const Summary& summary) const {
  const std::string& path = tree_->paths()[file];
  Links links;
  for (const Reference& reference : summary) {
    try {
      add_reference(path, reference, links);
    } catch (const Error&) {
      links.warnings.push_back(
          {Link::hidden_file, "it has a pattern that cannot be read", reference.line});
    }
  }
  Found companions;
  add_companions(path, companions);
  for (const FileId companion : companions) links.edges.push_back({companion});
  return links;
}

Links Resolver::links_of_package(const Package& package) const {
  Links links;
  for (auto [file, end] = tree_->range_under(package.folder); file < end; ++file) {
    const std::string& path = tree_->paths()[file];
    if (has_test_name(path) || is_documentation(path) || config_kind_of(path) != ConfigKind::none ||
        packages_->holding(path) != &package)
      continue;
    links.edges.push_back({file, is_source(path) ? EdgeKind::import : EdgeKind::mention});
  }
  return links;
}

std::vector<FileId> Resolver::setup_files(const Suite& suite, const std::string& specifier) const {
  Found found;
  const std::string from = joined(suite.root, "settings");
  if (suite.runner == Runner::pytest) {
    add_python_module(from, specifier, found);
  } else if (!add_module(joined(suite.root, specifier), found) &&
             !add_module(joined(suite.root, specifier + "/jest-preset"), found)) {
    add_specifier(from, specifier, found);
  }
  return found;
}

}  // namespace annals::impact
