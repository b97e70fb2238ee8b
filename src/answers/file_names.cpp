#include "answers/file_names.hpp"

#include <filesystem>

#include "base/git/repository.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::answers {
namespace {

// The root of the worktree that holds `folder`; empty if that is outside the session's project.
std::string top_above(const std::string& folder, const history::Session& session) {
  const std::string& project = session.root;
  const std::string& cwd = session.info.cwd;
  const std::optional<Repository> repository = find_repository(folder);
  if (repository && repository->root == project && repository->checkout != project)
    return repository->checkout;
  // From here on only paths are compared, so it also works for worktrees that are gone.
  if (project.empty() || !is_within(folder, project)) return is_within(folder, cwd) ? cwd : "";
  for (const char* nest : {"/.claude/worktrees/", "/.worktrees/"}) {
    const std::string parent = project + nest;
    if (folder.starts_with(parent)) return folder.substr(0, folder.find('/', parent.size()));
  }
  return project;
}

}  // namespace

std::string FileNames::of(const std::string& logged, const history::Session& session) {
  // Most are logged so, and normalising is slow.
  const bool is_normal =
      logged.starts_with('/') && !contains(logged, "/.") && !contains(logged, "//");
  std::string path =
      is_normal ? logged
                : (std::filesystem::path(session.info.cwd) / logged).lexically_normal().string();
  const std::string folder(parent_folder(path));
  const auto [known, is_new] = tops_.try_emplace({session.info.cwd, folder});
  if (is_new && !folder.empty()) known->second = top_above(folder, session);
  return known->second.empty() ? path : path.substr(known->second.size() + 1);
}

}  // namespace annals::answers
