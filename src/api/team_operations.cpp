// A team's server: setting it up, sending to it, and who may use it.
#include <fmt/core.h>

#include <array>

#include "api/operation_rows.hpp"
#include "base/git/repository.hpp"
#include "history/redaction.hpp"

namespace annals::api {
namespace {

const std::string& required_server(Context& context) {
  if (context.uses_server()) return context.server().url;
  throw Error(ErrorCode::usage, "no server is named",
              "pass --db postgresql://user@host/database, or set ANNALS_DB, or team.db in your "
              "configuration");
}

Result run_team_init(Context& context, const Arguments& /*arguments*/) {
  const std::string& url = required_server(context);
  return team::set_up(*context.network().connect({url, context.stop()}));
}

constexpr auto push_parameters = std::to_array<Parameter>({
    {"board", Type::flag, "", "move this workspace's board there, in place of its history"},
    dry_run_parameter,
});

std::vector<team::PushRequest> chosen_to_push(Context& context, const Arguments& arguments) {
  if (!arguments.has("all-workspaces")) return {{context.team_workspace(), context.local_scope()}};
  std::map<std::string, team::PushRequest> by_name;
  const history::WorkspaceResolver resolver(context.local_store());
  const history::WorkspaceId own = context.workspace().workspace.id;
  for (const history::WorkspaceSummary& known : history::list_workspaces(context.local_store())) {
    const history::Workspace& local = known.workspace;
    const std::optional<Repository> repository = repository_rooted_at(local.path);
    const bool was_replaced = repository && id_at(local.path, resolver.identities()) != local.id;
    // Whatever is called by its folder on the server is another project by now.
    if (was_replaced && local.remote.empty()) {
      context.caller().warn(fmt::format(
          "an earlier repository at {} has no remote to be named by, so it was not sent",
          local.path));
      continue;
    }
    team::Workspace there{local.remote, local.remote};
    if (local.id == own) {
      there = context.team_workspace();
    } else if (!was_replaced) {
      there = team::workspace_on_server(context.config(), local.path,
                                        repository ? remote_of(*repository) : local.remote);
    }
    by_name.try_emplace(there.name, team::PushRequest{there})
        .first->second.scope.workspaces.push_back(local.id);
  }
  std::vector<team::PushRequest> requests;
  requests.reserve(by_name.size());
  for (auto& [name, request] : by_name) requests.push_back(std::move(request));
  return requests;
}

PushReport push_board(Context& context, const Arguments& arguments) {
  arguments.require_not_both("board", "all-workspaces");
  board::Store server(context.open_server(required_server(context)));
  PushReport report{.server = server.db().path(),
                    .is_dry_run = arguments.has("dry-run"),
                    .board = team::BoardMove()};
  if (!exists(board::Store::path_in(context.store_folder()))) return report;
  board::Store local(context.store_folder());
  std::vector<std::string> ignored;  // A fault in this workspace's own rules is thrown below.
  const redact::Redactor own = history::redactor_for(context.config(), context.root());
  if (local.redact(
          [&](const std::string& path) {
            return path == context.root()
                       ? own
                       : history::valid_rules_for(context.config(), path, ignored);
          },
          true) > 0) {
    throw Error(ErrorCode::refused,
                "a board in this store holds text that today's redaction rules would replace, so "
                "nothing was sent",
                "annals redact applies them; then push again");
  }
  report.board = team::move_board(local, local.scope_of(context.root()), server,
                                  context.team_workspace(), report.is_dry_run);
  return report;
}

Result run_team_push(Context& context, const Arguments& arguments) {
  if (arguments.has("board")) return push_board(context, arguments);
  history::Store server(context.open_server(required_server(context)), context.config());
  PushReport report{.server = server.db().path(), .is_dry_run = arguments.has("dry-run")};
  context.import_if_possible(context.stop());
  history::Store& local = context.local_store();
  if (!report.is_dry_run && local.db().is_writable() && local.setting(has_pushed_setting) == 0) {
    db::Transaction transaction = local.db().write();
    local.set(has_pushed_setting, 1);
    transaction.commit();
  }
  const db::Transaction snapshot = local.db().snapshot();
  report.forgotten = team::pass_on_forgetting(local, server, report.is_dry_run);
  for (team::PushRequest& request : chosen_to_push(context, arguments)) {
    if (team::access_to(*server.db().server(), request.workspace.id()) != team::Access::write) {
      const std::string reason =
          fmt::format("this role may not write to {}, so it was not sent", request.workspace.name);
      if (!arguments.has("all-workspaces"))
        throw Error(
            ErrorCode::refused, reason,
            "whoever ran team init can allow it, in a clone: annals team grant ROLE --write");
      context.caller().warn(reason);
      continue;
    }
    request.is_dry_run = report.is_dry_run;
    request.stop = context.stop();
    request.show_progress = context.caller().show_sending;
    report.workspaces.push_back(team::push(local, server, request));
  }
  if (context.caller().show_sending) context.caller().show_sending(0, 0);
  report.coverage.logs_left = context.logs_left();
  return report;
}

constexpr auto grant_parameters = std::to_array<Parameter>({
    {"role", Type::text, "ROLE", "a PostgreSQL role or group (default: list those with access)",
     Use::optional},
    {"write", Type::flag, "", "also let it push, forget and use the board"},
    {"revoke", Type::flag, "", "take its access away"},
});

Result run_team_grant(Context& context, const Arguments& arguments) {
  arguments.require_not_both("write", "revoke");
  if (arguments.has("all-workspaces"))
    throw Error(ErrorCode::usage, "access is given to one workspace at a time");
  if (!arguments.has("role") && (arguments.has("write") || arguments.has("revoke")))
    throw Error(ErrorCode::usage, "ROLE is missing");
  const std::unique_ptr<db::Server> server = context.open_server(required_server(context));
  const team::Workspace workspace = context.team_workspace();
  const team::Access given = arguments.has("write") ? team::Access::write : team::Access::read;
  if (arguments.has("role"))
    team::set_access(*server, workspace.id(), arguments.text("role"),
                     arguments.has("revoke") ? team::Access::none : given);
  return GrantList{workspace.name, team::grants_of(*server, workspace.id())};
}

}  // namespace

constinit const Operation team_init_operation{
    .name = "team init",
    .summary = "Set up a PostgreSQL database for a team, or bring it up to date",
    .examples = "team init --db postgresql://admin@db.example.com/annals",
    .run = run_team_init};

constinit const Operation team_push_operation{
    .name = "team push",
    .summary = "Send this workspace's redacted history to the team's server",
    .examples = "team push --dry-run\nteam push\nteam push --all-workspaces\nteam push --board",
    .parameters = push_parameters,
    .run = run_team_push};

constinit const Operation team_grant_operation{
    .name = "team grant",
    .summary = "Let a database role read or write this workspace",
    .examples = "team grant\nteam grant developers --write\nteam grant auditors --revoke",
    .parameters = grant_parameters,
    .run = run_team_grant};

}  // namespace annals::api
