// `annals workspace list` and `annals workspace merge`
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/local_time.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "history/import/upkeep.hpp"
#include "history/redaction.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "team/server.hpp"

namespace annals::ops {
namespace {

struct WorkspaceList {
  std::vector<history::WorkspaceSummary> workspaces;
  history::WorkspaceId current = 0;

  static constexpr bool stays_whole = true;
};

WorkspaceList run_workspace_list(Context& context, const NoArguments& /*arguments*/) {
  if (context.stores.uses_server()) {
    team::see_all_workspaces(*context.stores.history().db().server());
    return {.workspaces = history::list_workspaces(context.stores.history()),
            .current = context.stores.team_workspace().id()};
  }
  context.importer.catch_up();
  return {.workspaces = history::list_workspaces(context.stores.history()),
          .current = context.stores.workspace().workspace.id};
}

Json to_json(const WorkspaceList& list) {
  Json workspaces = Json::array();
  for (const auto& [workspace, sessions, last_active] : list.workspaces) {
    workspaces.push_back({{"path", workspace.path},
                          {"remote", or_null(workspace.remote)},
                          {"sessions", sessions},
                          {"last_active", time_json(last_active)},
                          {"current", workspace.id == list.current}});
  }
  return {{"workspaces", workspaces}};
}

TextOutput to_text(const WorkspaceList& list, const Style& style) {
  if (list.workspaces.empty()) return {.notes = "No workspace has history yet.\n"};
  std::vector<std::vector<std::string>> rows{{"", "SESSIONS", "LAST ACTIVE", "WORKSPACE"}};
  for (const auto& [workspace, sessions, last_active] : list.workspaces) {
    // Repositories that were at one path in turn are told apart by their remotes.
    const bool shares_path =
        std::ranges::count(list.workspaces, workspace.path,
                           [](const auto& one) { return one.workspace.path; }) > 1;
    const std::string name = shares_path && !workspace.remote.empty()
                                 ? fmt::format("{} ({})", workspace.path, workspace.remote)
                                 : workspace.path;
    rows.push_back({workspace.id == list.current && workspace.id != 0 ? "*" : "",
                    with_commas(sessions), short_time(last_active),
                    workspace.id != 0 ? name : "(no folder in the log)"});
  }
  Style uncut = style;  // The paths are there to be copied.
  uncut.columns = 0;
  return {table(rows, "lrll", uncut)};
}

struct MergeArguments {
  std::string old_path;
  std::string new_path;
};

constexpr auto merge_parameters = parameters_of<MergeArguments>(
    positional<&MergeArguments::old_path>("old", "OLD", "where the project was", Use::required),
    positional<&MergeArguments::new_path>("new", "NEW", "where it is now", Use::required));

struct MergeReport {
  std::string from;
  std::string into;
  std::int64_t sessions = 0;
  bool moved_board = false;

  static constexpr bool is_fenced = false;
};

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

MergeReport run_workspace_merge(Context& context, const MergeArguments& arguments) {
  context.importer.catch_up_fully();
  history::Store& store = context.stores.history();
  const std::string from = context.caller.environment().expand_home(arguments.old_path);
  const std::string to = real_path(context.caller.environment().expand_home(arguments.new_path));
  const history::WorkspaceResolver resolver(store);
  history::Placement target = resolver.place(to);
  const std::vector<history::WorkspaceSummary> moving =
      workspaces_at(store, from, target.workspace);
  const bool has_board =
      context.stores.has_board_store() &&
      context.stores.board_store().has_board_to_merge(real_path(from), target.workspace.path);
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

  // The path is about to be stored, and is redacted like any other text.
  history::redactor_for(store.config(), target.workspace.path).apply(target.workspace.path);
  MergeReport report{.from = from, .into = target.workspace.path, .moved_board = has_board};
  for (const history::WorkspaceSummary& known : moving) report.sessions += known.sessions;
  context.caller.confirm(fmt::format("Move {}{} from {} to {}?",
                                     counted(report.sessions, "session"),
                                     has_board ? " and the board" : "", from, report.into));

  const File importer = context.importer.lock_for_import();
  db::Transaction transaction = store.db().write();
  history::remember(store, target);
  // So that later logs from the old folder, and from any below it, follow.
  if (const Hash old = hash_text(real_path(from)); !exists(from) && !resolver.workspace_with(old))
    history::merge_workspace(store, old, target.workspace.id);
  for (const auto& known : moving)
    history::merge_workspace(store, known.workspace.id, target.workspace.id);
  transaction.commit();
  history::finish_upkeep(store, {});
  if (has_board) context.stores.board_store().merge(real_path(from), target.workspace.path);
  return report;
}

Json to_json(const MergeReport& report) {
  return {{"from", report.from},
          {"into", report.into},
          {"sessions", report.sessions},
          {"board", report.moved_board}};
}

TextOutput to_text(const MergeReport& report, const Style& /*style*/) {
  return {safe(fmt::format("Moved {}{} from {} to {}\n", counted(report.sessions, "session"),
                           report.moved_board ? " and the board" : "", report.from, report.into))};
}

}  // namespace

extern constinit const Operation workspace_list_operation{
    .name = "workspace list",
    .summary = "List the projects that have history",
    .examples = "workspace list",
    .frontends = Frontends::all,
    .handler = handler<run_workspace_list, no_parameters>,
};

extern constinit const Operation workspace_merge_operation{
    .name = "workspace merge",
    .summary = "Make a moved project's history follow it",
    .examples = "workspace merge ~/old/shop-api ~/work/shop-api",
    .is_local = true,
    .handler = handler<run_workspace_merge, merge_parameters>,
};

}  // namespace annals::ops
