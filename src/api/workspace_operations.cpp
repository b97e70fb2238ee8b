#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "api/operation_rows.hpp"
#include "base/text.hpp"
#include "history/import/upkeep.hpp"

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
                                                     const std::string& named,
                                                     const history::Workspace& target) {
  const history::WorkspaceResolver resolver(store);
  const bool is_gone = !exists(real_path(named));
  const std::string path =
      is_gone ? real_path(named) : resolver.place(real_path(named)).workspace.path;
  const std::vector<Hash> ids = ids_to_merge(path, target.path, resolver.identities());
  std::vector<history::WorkspaceSummary> found = history::list_workspaces(store);
  std::erase_if(found, [&](const history::WorkspaceSummary& known) {
    const history::Workspace& workspace = known.workspace;
    const bool is_named = std::ranges::count(ids, workspace.id) > 0 ||
                          (workspace.path == named && !named.starts_with('/'));
    const bool was_below = is_gone && !workspace.is_repository && workspace.path != path &&
                           is_within(workspace.path, path);
    return workspace.id == target.id || !(is_named || was_below);
  });
  return found;
}

Result run_workspace_merge(Context& context, const Arguments& arguments) {
  context.catch_up_fully();
  history::Store& store = context.store();
  const std::string from = context.environment().expand_home(arguments.text("old"));
  const std::string to = real_path(context.environment().expand_home(arguments.text("new")));
  const history::WorkspaceResolver resolver(store);
  history::Placement target = resolver.place(to);
  const std::vector<history::WorkspaceSummary> moving =
      workspaces_at(store, from, target.workspace);
  const bool has_board = context.has_board_store() && context.board_store().has_board_to_merge(
                                                          real_path(from), target.workspace.path);
  if (moving.empty() && !has_board &&
      resolver.place(real_path(from)).workspace.id == target.workspace.id)
    throw Error(ErrorCode::bad_input, fmt::format("{} and {} are one workspace already", from, to));
  if (moving.empty() && !has_board) {
    throw Error(ErrorCode::not_found, fmt::format("no workspace is at {}", from),
                "annals workspace list shows them");
  }
  if (!is_folder(to) && !resolver.workspace_with(target.workspace.id)) {
    throw Error(ErrorCode::not_found,
                fmt::format("{} is neither a folder nor a known workspace", to));
  }

  history::redactor_for(store.config(), target.workspace.path).apply(target.workspace.path);
  MergeReport report{.from = from, .into = target.workspace.path, .moved_board = has_board};
  for (const history::WorkspaceSummary& known : moving) report.sessions += known.sessions;
  context.confirm(fmt::format("Move {}{} from {} to {}?", counted(report.sessions, "session"),
                              has_board ? " and the board" : "", from, report.into));

  const File importer = context.lock_for_import();
  db::Transaction transaction = store.db().write();
  history::remember(store, target);
  // So that later logs from the old folder, and from any below it, follow.
  if (const Hash old = hash_text(real_path(from)); !exists(from) && !resolver.workspace_with(old))
    history::merge_workspace(store, old, target.workspace.id);
  for (const auto& known : moving)
    history::merge_workspace(store, known.workspace.id, target.workspace.id);
  transaction.commit();
  history::finish_upkeep(store, {});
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
