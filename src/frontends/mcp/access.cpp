#include "frontends/mcp/access.hpp"

#include <algorithm>

#include "base/git/repository.hpp"
#include "base/os/files.hpp"

namespace annals::mcp {
namespace {

// All worktrees and subfolders of a repository are one project. Any other folder is one by itself:
// a server that starts in the home folder does not get the projects below it.
Repository project_at(const std::string& folder) {
  return find_repository(folder).value_or(Repository{.root = folder});
}

// The worktrees of a separate git folder have no root in common.
bool is_same(const Repository& one, const Repository& other) {
  return one.root == other.root || (!one.git_folder.empty() && one.git_folder == other.git_folder);
}

bool may_use(const Repository& project, ops::Caller& server, const RootsSource& roots) {
  const auto holds_it = [&](const std::string& folder) { return is_within(project.root, folder); };
  const auto is_of_it = [&](const std::string& folder) {
    return is_same(project_at(real_path(folder)), project);
  };
  return is_of_it(server.folder()) || std::ranges::any_of(server.config().mcp_folders, holds_it) ||
         std::ranges::any_of(roots(), is_of_it);
}

}  // namespace

bool may_use_all(ops::Caller& server) {
  return server.options().all_workspaces || server.options().demo ||
         std::ranges::count(server.config().mcp_folders, "/") > 0;
}

void require_access(ops::Caller& server, ops::Caller& request, const ops::RawArguments& arguments,
                    const RootsSource& roots) {
  constexpr const char* setting = "the user can allow more with mcp.allow in Annals' config.toml";
  if (!may_use(project_at(request.folder()), server, roots)) {
    throw Error(ErrorCode::refused, "that workspace is outside the project that this server is for",
                std::string("leave out workspace; ") + setting);
  }
  if (!arguments.has("path")) return;
  const std::string top = request.checkout();
  const std::string file = request.project_file(arguments.text("path"), top);
  if (is_within(file, top) || may_use(project_at(std::string(parent_folder(file))), server, roots))
    return;
  throw Error(ErrorCode::refused, "that file is outside the project that this server is for",
              std::string("name one of its own files; ") + setting);
}

}  // namespace annals::mcp
