#include "base/repository.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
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

// `checkout` has a .git file: it is a worktree, or else a submodule, which is its own repository.
Repository follow_git_file(const std::string& checkout) {
  constexpr std::string_view prefix = "gitdir:";
  const std::string pointer = read_git_file(checkout + "/.git");
  if (!pointer.starts_with(prefix)) return {checkout, checkout, {}};
  const std::string own = resolve_from(checkout, trim(pointer.substr(prefix.size())));

  const std::string_view above = parent_folder(own);
  if (file_name(above) != "worktrees") return {checkout, checkout, own};
  const std::string shared(parent_folder(above));
  const bool is_bare = !file_name(shared).starts_with('.');
  return {is_bare ? shared : std::string(parent_folder(shared)), checkout, shared};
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

std::string remote_of(const Repository& repository) {
  if (repository.git_folder.empty()) return {};
  const std::string config = read_git_file(repository.git_folder + "/config");
  std::string_view section;
  std::string_view url;
  for (const std::string_view raw_line : split(config, '\n')) {
    const std::string_view line = trim(raw_line);
    if (line.starts_with('[')) section = line;
    const std::size_t equals = line.find('=');
    if (!section.starts_with("[remote ") || trim(line.substr(0, equals)) != "url") continue;
    if (url.empty() || section == "[remote \"origin\"]") url = trim(line.substr(equals + 1));
  }
  return normalise_remote(url.starts_with('.') ? real_path(repository.root + "/" + std::string(url))
                                               : std::string(url));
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
