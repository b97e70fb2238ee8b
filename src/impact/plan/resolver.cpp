#include "impact/plan/resolver.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/file_kinds.hpp"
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
    case Link::guess:
      return EdgeKind::mention;
    default:
      return EdgeKind::import;
  }
}

}  // namespace

Resolver::Resolver(const Project& project) : project_(&project), tree_(&project.tree()) {
  std::string_view previous;
  for (const std::string_view path : tree_->paths()) {
    any_folder_above(path, [&](std::string_view folder) {
      if (is_under(previous, folder)) return true;
      folders_.emplace(file_name(folder), folder);
      return false;
    });
    previous = path;
  }
  for (const FileId file : tree_->changed()) {
    const std::string& path = tree_->paths()[file];
    if (is_auxiliary(path) || is_documentation(path)) changed_auxiliaries_.push_back(file);
  }
}

// The working folder may be any that holds the file.
void Resolver::add_path(const std::string& from, const std::string& path, Found& found) const {
  any_folder_above(from, [&](std::string_view folder) {
    const std::string target = tree_->followed(joined(folder, path));
    if (const std::optional<FileId> file = tree_->find(target)) found.push_back(*file);
    tree_->add_under(target, found);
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
    if (folder->second.ends_with(end)) tree_->add_under(folder->second, found);
  }
}

void Resolver::add_reference(const std::string& from, const Codebase& codebase,
                             const Reference& reference, Links& links) const {
  const auto& [link, text, line] = reference;
  Found found;
  Resolution resolution = Resolution::found;
  if (link >= Link::hidden_code) {
    links.warnings.push_back(reference);
  } else if (link == Link::file || link == Link::url || link == Link::script) {
    add_path(from, text, found);
    if (link == Link::script && found.empty()) resolution = Resolution::missing;
  } else if (link == Link::tail) {
    add_tail(from, text, true, found);
  } else if (link != Link::hint) {
    if (link == Link::mention) add_tail(from, text, false, found);
    resolution = codebase.resolve(from, reference, found);
    if (links.imported_runner == nullptr)
      links.imported_runner = codebase.runner_imported_by(reference);
  }
  if (resolution == Resolution::missing && must_resolve(link))
    links.warnings.push_back(
        {Link::hidden_code, "\"" + one_line(valid_utf8(text), 200) + "\" is not found", line});
  for (const FileId file : found) links.edges.push_back({file, edge_kind_of(link)});
}

// A test that names the documents' folder may hand it to any code. Other code must also read.
void Resolver::add_hints(const std::string& from, const Summary& summary, Links& links) const {
  if (changed_auxiliaries_.empty()) return;
  const bool reads = std::ranges::count(links.warnings, Link::hidden_file, &Reference::link) > 0;
  for (const auto& [link, text, line] : summary) {
    if (link != Link::hint || !(reads || (text.ends_with('/') && is_test_code(from)))) continue;
    for (const FileId file : changed_auxiliaries_) {
      const std::string path = "/" + tree_->paths()[file];
      if (text.ends_with('/') ? contains(path, "/" + text) : path.ends_with(text))
        links.edges.push_back({file, EdgeKind::mention});
    }
  }
}

Links Resolver::links_of(FileId file, const Summary& summary) const {
  const std::string& path = tree_->paths()[file];
  Links links;
  Found companions;
  if (const std::optional<FileId> target = tree_->find(tree_->followed(path));
      target && target != file)
    companions.push_back(*target);
  if (const Part* part = project_->part_of(language_scanning(path))) {
    for (const Reference& reference : summary) {
      try {
        add_reference(path, *part->codebase, reference, links);
      } catch (const Error&) {
        links.warnings.push_back(
            {Link::hidden_file, "it has a pattern that cannot be read", reference.line});
      }
    }
    add_hints(path, summary, links);
    part->codebase->add_companions(path, companions);
  }
  for (const FileId companion : companions) links.edges.push_back({companion});
  return links;
}

}  // namespace annals::impact
