#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "api/operation_rows.hpp"
#include "base/text.hpp"

namespace annals::api {
namespace {

Result run_workspace_list(Context& context, const Arguments& /*arguments*/) {
  if (context.uses_server()) {
    team::see_all_workspaces(*context.store().db().server());
    return WorkspaceList{history::list_workspaces(context.store()), context.team_workspace().id()};
  }
  context.catch_up();
  return WorkspaceList{history::list_workspaces(context.store()), context.workspace().workspace.id};
}

constexpr auto merge_parameters = std::to_array<Parameter>({
    {"old", Type::text, "OLD", "where the project was", Use::required},
    {"new", Type::text, "NEW", "where it is now", Use::required},
});

// When a project has moved, its subfolders and worktrees are gone too, and each may have become a
// workspace of its own.
std::vector<history::WorkspaceSummary> workspaces_at(history::Store& store,
                                                     const std::string& named) {
  const std::string path = real_path(named);
  const bool is_gone = !exists(path);
  const history::WorkspaceId own =
      is_gone ? hash_text(path) : history::Placer(store).place(path).workspace.id;
  std::vector<history::WorkspaceSummary> found = history::list_workspaces(store);
  std::erase_if(found, [&](const history::WorkspaceSummary& known) {
    const history::Workspace& workspace = known.workspace;
    return workspace.id != own && workspace.path != named &&
           (!is_gone || workspace.is_repository || !is_within(workspace.path, path));
  });
  return found;
}

Result run_workspace_merge(Context& context, const Arguments& arguments) {
  context.catch_up_fully();
  history::Store& store = context.store();
  const std::string from = context.environment().expand_home(arguments.text("old"));
  const std::string to = real_path(context.environment().expand_home(arguments.text("new")));
  history::Placement target = history::Placer(store).place(to);
  std::vector<history::WorkspaceSummary> moving = workspaces_at(store, from);
  const bool has_board = context.has_board_store() &&
                         context.board_store().has_board(real_path(from)) &&
                         hash_text(real_path(from)) != target.workspace.id;
  if (moving.empty() && !has_board) {
    throw Error(ErrorCode::not_found, fmt::format("no workspace is at {}", from),
                "annals workspace list shows them");
  }
  if (!is_folder(to) && workspaces_at(store, to).empty()) {
    throw Error(ErrorCode::not_found,
                fmt::format("{} is neither a folder nor a known workspace", to));
  }
  std::erase_if(moving,
                [&](const auto& known) { return known.workspace.id == target.workspace.id; });
  if (moving.empty() && !has_board)
    throw Error(ErrorCode::bad_input, fmt::format("{} and {} are one workspace already", from, to));

  history::redactor_for(store.config(), target.workspace.path).apply(target.workspace.path);
  MergeReport report{.from = from, .into = target.workspace.path, .moved_board = has_board};
  for (const history::WorkspaceSummary& known : moving) report.sessions += known.sessions;
  context.confirm(fmt::format("Move {}{} from {} to {}?", counted(report.sessions, "session"),
                              has_board ? " and the board" : "", from, report.into));

  const File importer = context.become_importer();
  db::Transaction transaction = store.db().write();
  history::remember(store, target);
  history::merge_workspace(store, hash_text(real_path(from)), target.workspace.id);
  for (const auto& known : moving)
    history::merge_workspace(store, known.workspace.id, target.workspace.id);
  transaction.commit();
  if (has_board) context.board_store().merge(real_path(from), target.workspace.path);
  return report;
}

}  // namespace

constinit const Operation workspace_list_operation{.name = "workspace list",
                                                   .summary = "List the projects that have history",
                                                   .examples = "workspace list",
                                                   .run = run_workspace_list};

constinit const Operation workspace_merge_operation{
    .name = "workspace merge",
    .summary = "Make a moved project's history follow it",
    .examples = "workspace merge ~/old/shop-api ~/work/shop-api",
    .parameters = merge_parameters,
    .is_local = true,
    .run = run_workspace_merge};

}  // namespace annals::api
