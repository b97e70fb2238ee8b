#include "impact/core/tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/git/command.hpp"
#include "base/os/files.hpp"
#include "base/os/parallel.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

constexpr std::int64_t max_source_bytes = std::int64_t{32} << 20;
constexpr int max_link_hops = 16;
constexpr std::string_view link_mode = "120000";  // In git's index.

Hash content_hash(const std::string& path) {
  const std::optional<FileStamp> stamp = stamp_of_file(path);
  if (!stamp) return 0;
  try {
    return hash_text(read_file(path, max_source_bytes));
  } catch (const Error&) {
    return hash_number(static_cast<std::uint64_t>(stamp->modified_ns));
  }
}

}  // namespace

Tree::Tree(TreeRequest request) : request_(std::move(request)) {
  std::vector<std::string> changed;
  try {
    ask_git(changed);
  } catch (const Error& error) {
    if (!request_.changed || exists(top() + "/.git")) fault_ = error.what();
    if (paths_.empty()) list_without_git("");
  }
  index(changed);
}

void Tree::ask_git(std::vector<std::string>& changed) {
  if (!exists(top() + "/.git")) throw Error(ErrorCode::not_found, "this is not a git repository");
  const auto git = [&](std::vector<std::string> arguments) {
    return git_records(top(), std::move(arguments), environment());
  };
  std::vector<std::string> staged;
  std::vector<std::string> status;
  // Unlike diff, status can be kept from rewriting the index.
  run_on_threads(2, [&](std::size_t thread) {
    if (thread == 0)
      status = git({"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all",
                    "--ignore-submodules=none"});
    if (thread == 1) staged = git({"ls-files", "-z", "--stage", "--recurse-submodules"});
  });
  Hash content = 0;
  std::vector<std::string> links;
  for (const std::string& record : staged) {
    content = hash_text(record, content);
    paths_.push_back(record.substr(record.find('\t') + 1));
    // Each record is a mode, an object's id, a stage, a tab and the path.
    indexed_.emplace(paths_.back(), hash_text(record.substr(0, record.find('\t'))));
    if (record.starts_with(link_mode)) links.push_back(paths_.back());
  }
  for (std::string& path : paths_in_status(status)) {
    indexed_.erase(path);
    content = hash_text(path, content + content_hash(top() + "/" + path));
    paths_.push_back(path);
    links.push_back(path);
    changed.push_back(std::move(path));
  }
  fingerprint_ = fmt::format("{:016x}", content);
  note_links(links);
  if (request_.base.empty() || request_.changed) return;
  for (std::string& path : committed_since_base()) changed.push_back(std::move(path));
}

// Those that are no symbolic links are passed over.
void Tree::note_links(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    std::error_code is_no_link;
    const std::string target = std::filesystem::read_symlink(top() + "/" + path, is_no_link);
    if (!is_no_link)
      links_[path] = is_within(target, top()) ? joined("", target.substr(top().size()))
                                              : joined(folder_of(path), target);
  }
}

// Also sets `base_`.
std::vector<std::string> Tree::committed_since_base() {
  try {
    const std::vector<std::string> found = git_records(
        top(), {"merge-base", "--end-of-options", request_.base, "HEAD"}, environment());
    base_ = trim(found.at(0));
  } catch (const Error&) {
    throw Error(
        ErrorCode::not_found,
        fmt::format(
            "\"{}\" is not a commit that shares history with HEAD; a shallow clone may lack it",
            request_.base));
  }
  return git_records(top(),
                     {"diff-tree", "-r", "-z", "--name-only", "--no-renames",
                      "--ignore-submodules=none", "--end-of-options", base_, "HEAD"},
                     environment());
}

// Git names a submodule alone, whatever changed in it, so all its files count.
std::vector<std::string> Tree::paths_in_status(const std::vector<std::string>& records) const {
  std::vector<std::string> paths;
  for (const std::string& record : records) {
    const std::string path = joined("", std::string_view(record).substr(3));
    if (is_installed(path) || path == request_.left_out) continue;
    paths.push_back(path);
    if (record.starts_with("??") || !exists(top() + "/" + path + "/.git")) continue;
    for (const std::string& inner : git_records(
             top() + "/" + path, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"},
             environment()))
      paths.push_back(joined(path, inner));
  }
  return paths;
}

void Tree::list_without_git(const std::string& folder) {
  list_folder(top() + "/" + folder, [&](const FolderEntry& entry) {
    const std::string path = joined(folder, entry.name);
    if (!entry.is_folder) paths_.push_back(path);
    // A repository below is a project of its own, which git would not list either.
    if (entry.is_folder && !entry.is_link && !exists(top() + "/" + path + "/.git") &&
        !is_installed(path + "/") && !exists(top() + "/" + path + "/pyvenv.cfg"))
      list_without_git(path);
  });
}

void Tree::index(const std::vector<std::string>& changed) {
  const std::vector<std::string> named = request_.changed.value_or(changed);
  std::vector<std::string> folders;
  for (const std::string& path : named)
    (request_.changed && is_folder(top() + "/" + path) ? folders : paths_).push_back(path);
  std::erase_if(paths_, is_installed);
  sort_unique(paths_);
  by_stem_.reserve(paths_.size());
  by_name_.reserve(paths_.size());
  for (FileId file = 0; file < paths_.size(); ++file) {
    const std::string_view path = paths_[file];
    const std::string_view stem = path.substr(0, path.size() - extension_of(path).size());
    const bool has_double_extension = stem.ends_with(".d") && path.ends_with("ts");
    by_stem_[stem.substr(0, stem.size() - (has_double_extension ? 2 : 0))].push_back(file);
    by_name_[file_name(path)].push_back(file);
  }
  is_deleted_.resize(paths_.size());
  for (const std::vector<std::string>* group : {&changed, &named}) {
    for (const std::string& path : *group) {
      const std::optional<FileId> file = find(path);
      if (file) is_deleted_[*file] = !exists(top() + "/" + path);
      if (file && group == &named) changed_.push_back(*file);
    }
  }
  // A submodule that was moved to another commit.
  for (const std::string& path : named) {
    if (!request_.changed && exists(top() + "/" + path + "/.git")) folders.push_back(path);
  }
  for (const std::string& folder : folders) add_under(folder, changed_);
  sort_unique(changed_);
}

std::optional<FileId> Tree::find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(paths_, path, std::less());
  if (found == paths_.end() || *found != path) return std::nullopt;
  return static_cast<FileId>(found - paths_.begin());
}

std::span<const FileId> Tree::with_stem(std::string_view path) const {
  const auto found = by_stem_.find(path);
  return found != by_stem_.end() ? found->second : std::span<const FileId>();
}

std::vector<FileId> Tree::ending_in(std::string_view tail) const {
  std::vector<FileId> files;
  const auto found = by_name_.find(file_name(tail));
  if (found == by_name_.end()) return files;
  for (const FileId file : found->second) {
    const std::string& path = paths_[file];
    if (path.ends_with(tail) &&
        (path.size() == tail.size() || path[path.size() - tail.size() - 1] == '/'))
      files.push_back(file);
  }
  return files;
}

std::pair<FileId, FileId> Tree::range_under(std::string_view folder) const {
  const auto place = [&](char next) {
    return static_cast<FileId>(std::ranges::lower_bound(paths_, std::string(folder) + next) -
                               paths_.begin());
  };
  return folder.empty() ? std::pair(FileId{0}, static_cast<FileId>(paths_.size()))
                        : std::pair(place('/'), place('/' + 1));
}

void Tree::add_above(std::string_view path, std::string_view name,
                     std::vector<FileId>& files) const {
  any_folder_above(path, [&](std::string_view folder) {
    if (const std::optional<FileId> file = find(joined(folder, name))) files.push_back(*file);
    return false;
  });
}

std::string Tree::followed(std::string path) const {
  for (int hop = 0; hop < max_link_hops && !links_.empty(); ++hop) {
    auto link = links_.end();
    if (!any_folder_above(path + "/", [&](std::string_view start) {
          return (link = links_.find(start)) != links_.end();
        }))
      break;
    path = joined(link->second, below(link->first, path));
  }
  return path;
}

std::optional<std::string> Tree::read(FileId file) const {
  try {
    return read_file(top() + "/" + paths_[file], max_source_bytes);
  } catch (const Error&) {
    return std::nullopt;
  }
}

Hash Tree::indexed_version(FileId file) const {
  const auto found = indexed_.find(paths_[file]);
  return found != indexed_.end() ? found->second : 0;
}

std::string Tree::text_of(std::string_view path) const {
  const std::optional<FileId> file = find(path);
  return file ? read(*file).value_or("") : "";
}

std::optional<std::string> Tree::read_at_base(FileId file) const {
  try {
    return join(
        git_records(top(), {"cat-file", "blob", "--end-of-options", base_ + ":" + paths_[file]},
                    environment()),
        " ");
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace annals::impact
