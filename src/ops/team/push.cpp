#include "ops/team/push.hpp"

#include <fmt/core.h>

#include <map>

#include "base/error.hpp"
#include "base/git/repository.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "history/redaction.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "team/board_move.hpp"
#include "team/push.hpp"
#include "team/server.hpp"

namespace annals::ops {
namespace {

struct PushArguments {
  bool board = false;
  bool dry_run = false;
};

constexpr auto push_parameters = parameters_of<PushArguments>(
    flag<&PushArguments::board>("board",
                                "copy this workspace's board to the server, and send no history"),
    dry_run_parameter<&PushArguments::dry_run>);

struct PushReport {
  std::string server;
  bool is_dry_run = false;
  std::vector<team::Pushed> workspaces;
  std::int64_t forgotten = 0;
  std::optional<team::BoardMove> board;  // In place of those two.
  Coverage coverage;

  static constexpr bool is_fenced = false;
};

// One request for each workspace on the server, where several local clones may have one name.
std::vector<team::PushRequest> chosen_to_push(Context& context) {
  if (!context.caller.options().all_workspaces)
    return {{context.stores.team_workspace(), context.stores.local_scope()}};
  std::map<std::string, team::PushRequest> by_name;
  const history::WorkspaceResolver resolver(context.stores.local_history());
  const history::WorkspaceId own = context.stores.workspace().workspace.id;
  for (const history::WorkspaceSummary& known :
       history::list_workspaces(context.stores.local_history())) {
    const history::Workspace& local = known.workspace;
    const std::optional<Repository> repository = repository_rooted_at(local.path);
    const bool was_replaced = repository && id_at(local.path, resolver.identities()) != local.id;
    // Without a remote it would be named by its folder, which now belongs to another repository.
    if (was_replaced && local.remote.empty()) {
      context.caller.warn(fmt::format(
          "an earlier repository at {} has no remote to be named by, so it was not sent",
          local.path));
      continue;
    }
    team::Workspace there{local.remote, local.remote};
    if (local.id == own) {
      there = context.stores.team_workspace();
    } else if (!was_replaced) {
      there = team::workspace_on_server(context.caller.config(), local.path,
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

void require_redacted_board(Context& context, board::Store& local) {
  const Config& config = context.caller.config();
  const std::string root = context.caller.root();
  // A fault in this workspace's own rules is thrown here. Those of others must not stop the push.
  const redact::Redactor own = history::redactor_for(config, root);
  std::vector<std::string> ignored;
  const auto rules_for = [&](const std::string& path) {
    return path == root ? own : history::valid_rules_for(config, path, ignored);
  };
  if (local.redact(rules_for, /*dry_run=*/true) == 0) return;
  throw Error(ErrorCode::refused,
              "a board in this store holds text that today's redaction rules would replace, so "
              "nothing was sent",
              "annals redact applies them; then push again");
}

PushReport push_board(Context& context, const PushArguments& arguments) {
  if (context.caller.options().all_workspaces) throw conflicting_flags("board", "all-workspaces");
  board::Store server(context.stores.open_server(context.stores.required_server_url()));
  PushReport report{
      .server = server.db().path(), .is_dry_run = arguments.dry_run, .board = team::BoardMove()};
  if (!exists(board::Store::path_in(context.caller.store_folder()))) return report;
  board::Store local(context.caller.store_folder());
  require_redacted_board(context, local);
  report.board = team::move_board(local, local.scope_of(context.caller.root()), server,
                                  context.stores.team_workspace(), report.is_dry_run);
  return report;
}

PushReport run_team_push(Context& context, const PushArguments& arguments) {
  if (arguments.board) return push_board(context, arguments);
  history::Store server(context.stores.open_server(context.stores.required_server_url()),
                        context.caller.config());
  PushReport report{.server = server.db().path(), .is_dry_run = arguments.dry_run};
  context.importer.import_if_possible(context.caller.stop());
  history::Store& local = context.stores.local_history();
  // Noted before anything is sent, so that `forget` also knows of a push that was cut short.
  if (!report.is_dry_run && local.db().is_writable() && local.setting(has_pushed_setting) == 0) {
    db::Transaction transaction = local.db().write();
    local.set(has_pushed_setting, 1);
    transaction.commit();
  }
  const db::Transaction snapshot = local.db().snapshot();
  report.forgotten = team::pass_on_forgetting(local, server, report.is_dry_run);
  for (team::PushRequest& request : chosen_to_push(context)) {
    if (team::access_to(*server.db().server(), request.workspace.id()) != team::Access::write) {
      const std::string reason =
          fmt::format("this role may not write to {}, so it was not sent", request.workspace.name);
      if (!context.caller.options().all_workspaces)
        throw Error(
            ErrorCode::refused, reason,
            "whoever ran team init can allow it, in a clone: annals team grant ROLE --write");
      context.caller.warn(reason);
      continue;
    }
    request.is_dry_run = report.is_dry_run;
    request.stop = context.caller.stop();
    request.show_progress = context.caller.client().show_sending;
    report.workspaces.push_back(team::push(local, server, request));
  }
  if (context.caller.client().show_sending) context.caller.client().show_sending(0, 0);
  report.coverage.logs_left = context.importer.logs_left();
  return report;
}

Json to_json(const PushReport& report) {
  Json workspaces = Json::array();
  team::Sent total;
  for (const auto& [name, sent, unchanged, blocks_with_vectors] : report.workspaces) {
    workspaces.push_back({{"name", name},
                          {"sessions", sent.sessions},
                          {"blocks", sent.blocks},
                          {"bytes", sent.bytes},
                          {"unchanged", unchanged},
                          {"blocks_with_vectors", blocks_with_vectors}});
    total += sent;
  }
  Json board;
  if (report.board)
    board = {{"tasks", report.board->tasks},
             {"facts", report.board->facts},
             {"already_there", report.board->was_there}};
  return {{"server", report.server},
          {"dry_run", report.is_dry_run},
          {"sessions", total.sessions},
          {"blocks", total.blocks},
          {"bytes", total.bytes},
          {"forgotten", report.forgotten},
          {"workspaces", workspaces},
          {"board", board},
          {"logs_left", report.coverage.logs_left}};
}

TextOutput board_move_text(const PushReport& report, const team::BoardMove& move) {
  const std::string what =
      fmt::format("{} and {}", counted(move.tasks, "task"), counted(move.facts, "fact"));
  if (move.was_there) return {fmt::format("These {} were moved there before.\n", what)};
  if (move.tasks + move.facts == 0) return {"This machine's board has no task or fact to move.\n"};
  return {
      .result = fmt::format("{} {} to {}.\n", report.is_dry_run ? "Would move" : "Moved", what,
                            safe_line(report.server)),
      .notes = report.is_dry_run ? "" : "The local board stays as it was; --db local shows it.\n"};
}

TextOutput to_text(const PushReport& report, const Style& style) {
  if (report.board) return board_move_text(report, *report.board);
  TextOutput output{.notes = coverage_notes(report.coverage)};
  team::Sent total;
  for (const auto& [name, sent, unchanged, blocks_with_vectors] : report.workspaces) {
    output.result += fmt::format("{}  {}, {}  {}\n", style.bold(safe_line(name)),
                                 counted(sent.sessions, "session"), byte_size(sent.bytes),
                                 style.dim(with_commas(unchanged) + " already up to date"));
    if (blocks_with_vectors > 0)
      output.result +=
          fmt::format("  and the vectors of {}\n", counted(blocks_with_vectors, "block"));
    total += sent;
  }
  output.result += fmt::format("{} {} to {}.\n", report.is_dry_run ? "Would send" : "Sent",
                               counted(total.sessions, "session"), safe_line(report.server));
  if (report.forgotten > 0)
    output.result +=
        fmt::format("{} {} forgotten here.\n", report.is_dry_run ? "Would remove" : "Removed",
                    counted(report.forgotten, "session"));
  return output;
}

}  // namespace

extern constinit const Operation team_push_operation{
    .name = "team push",
    .summary = "Send this workspace's redacted history to the team's server",
    .examples = "team push --dry-run\nteam push\nteam push --all-workspaces\nteam push --board",
    .handler = handler<run_team_push, push_parameters>,
};

}  // namespace annals::ops
