#include "base/git/repository.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals {
namespace {

std::string read_git_file(const std::string& path) {
  if (!exists(path)) return {};
  try {
    return read_file(path, 1 << 20);
  } catch (const Error&) {
    return {};  // Someone else's repository: the folder then stands for itself.
  }
}

std::string resolve_from(const std::string& folder, std::string_view path) {
  return real_path(path.starts_with('/') ? std::string(path) : folder + "/" + std::string(path));
}

// The folder that the .git file of `checkout` points to. Empty if there is no such file.
std::string git_folder_named_in(const std::string& checkout) {
  constexpr std::string_view prefix = "gitdir:";
  const std::string pointer = read_git_file(checkout + "/.git");
  return pointer.starts_with(prefix) ? resolve_from(checkout, trim(pointer.substr(prefix.size())))
                                     : "";
}

struct ConfigEntry {
  std::string section;  // As written: [remote "origin"]
  std::string value;
};

std::vector<ConfigEntry> config_entries(const std::string& git_folder, std::string_view key) {
  std::vector<ConfigEntry> entries;
  const std::string config = read_git_file(git_folder + "/config");
  std::string_view section;
  for (const std::string_view raw_line : split(config, '\n')) {
    const std::string_view line = trim(raw_line);
    if (line.starts_with('[')) section = line;
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos && trim(line.substr(0, equals)) == key)
      entries.push_back({std::string(section), std::string(trim(line.substr(equals + 1)))});
  }
  return entries;
}

// Finds the main working tree from the git folder that all worktrees share.
std::string main_working_tree(const std::string& shared) {
  std::string above(parent_folder(shared));
  const std::string_view name = file_name(shared);
  if (name == ".git" || name == ".bare" || git_folder_named_in(above) == shared) return above;
  // A submodule names its working tree. A bare or a separate git folder does not.
  const std::vector<ConfigEntry> named = config_entries(shared, "worktree");
  return named.empty() ? shared : resolve_from(shared, named.back().value);
}

// `checkout` has a .git file: it is a linked worktree, a submodule, or has a separate git folder.
Repository follow_git_file(const std::string& checkout) {
  const std::string own = git_folder_named_in(checkout);
  const std::string_view above = parent_folder(own);
  const bool is_linked =
      file_name(above) == "worktrees" && (exists(own + "/commondir") || !exists(own));
  if (!is_linked) return {checkout, checkout, own};
  const std::string shared(parent_folder(above));
  return {main_working_tree(shared), checkout, shared};
}

}  // namespace

std::optional<Repository> find_repository(const std::string& folder) {
  for (std::string_view above = folder; !above.empty(); above = parent_folder(above)) {
    const std::string checkout(above);
    const std::string git = checkout + "/.git";
    if (is_folder(git)) return Repository{checkout, checkout, git};
    if (exists(git)) return follow_git_file(checkout);
  }
  return std::nullopt;
}

std::optional<Repository> repository_rooted_at(const std::string& path) {
  if (!path.starts_with('/')) return std::nullopt;
  if (!exists(path + "/.git")) {
    const bool is_git_folder = exists(path + "/HEAD") && is_folder(path + "/objects");
    return is_git_folder ? std::optional(Repository{path, path, path}) : std::nullopt;
  }
  std::optional<Repository> repository = find_repository(path);
  return repository && repository->root == path ? repository : std::nullopt;
}

std::vector<std::string> worktrees_of(const std::string& git_folder) {
  std::vector<std::string> tops;
  try {
    list_folder(git_folder + "/worktrees", [&](const FolderEntry& entry) {
      const std::string own = git_folder + "/worktrees/" + std::string(entry.name);
      const std::string git_file = read_git_file(own + "/gitdir");
      if (!git_file.empty()) tops.emplace_back(parent_folder(resolve_from(own, trim(git_file))));
    });
  } catch (const Error&) {
    return {};  // Someone else's repository.
  }
  std::ranges::sort(tops);
  return tops;
}

std::vector<std::string> remotes_of(const Repository& repository) {
  std::vector<std::string> remotes;
  if (repository.git_folder.empty()) return remotes;
  for (const auto& [section, url] : config_entries(repository.git_folder, "url")) {
    if (!section.starts_with("[remote ")) continue;
    const auto place = section == "[remote \"origin\"]" ? remotes.begin() : remotes.end();
    remotes.insert(place, normalise_remote(
                              url.starts_with('.') ? real_path(repository.root + "/" + url) : url));
  }
  return remotes;
}

std::string remote_of(const Repository& repository) {
  const std::vector<std::string> remotes = remotes_of(repository);
  return remotes.empty() ? "" : remotes.front();
}

std::string normalise_remote(std::string_view url) {
  const std::size_t scheme = url.find("://");
  if (scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
  if (!url.starts_with('/')) {
    url.remove_prefix(url.rfind('@') + 1);
    url = url.substr(0, url.find_first_of("?#"));
  }
  while (url.ends_with('/')) url.remove_suffix(1);
  if (url.ends_with(".git")) url.remove_suffix(4);

  std::string remote = to_lower(url);
  const std::size_t colon = remote.find(':');
  const std::size_t slash = remote.find('/');
  if (colon < slash) {
    // After a scheme it starts a port; in git@host:owner/name, the path.
    const bool has_port = scheme != std::string_view::npos && slash != std::string::npos;
    remote.replace(colon, has_port || slash == colon + 1 ? slash - colon + 1 : 1, 1, '/');
  }
  return remote;
}

}  // namespace annals
