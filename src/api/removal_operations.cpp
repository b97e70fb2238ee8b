// Taking sessions and secrets out of the store.
#include <fmt/core.h>

#include <array>
#include <set>

#include "api/operation_rows.hpp"
#include "base/text.hpp"
#include "history/forget.hpp"
#include "team/removal.hpp"

namespace annals::api {
namespace {

constexpr auto forget_parameters = std::to_array<Parameter>({
    {"session", Type::text, "SESSION", "these sessions, with their subagents", Use::any_number},
    {"before", Type::time, "TIME", "every session last active before this time"},
    dry_run_parameter,
});

using Sessions = std::vector<history::Session>;

// With `may_lack`, a name that this store does not know is passed over.
Sessions chosen_to_forget(history::Store& store, const history::Scope& scope,
                          const Arguments& arguments, bool may_lack) {
  const db::Transaction snapshot = store.db().snapshot();
  if (!arguments.has("session"))
    return history::sessions_to_forget(store, scope, arguments.start_time("before"));
  Sessions sessions;
  for (const std::string& prefix : arguments.list("session")) {
    try {
      sessions.push_back(history::find_session(store, scope, prefix));
    } catch (const Error& error) {
      if (!may_lack || error.code() != ErrorCode::not_found) throw;
    }
  }
  return history::with_subagents(store, std::move(sessions));
}

// A name means this machine's session, if it has one. What others pushed goes by its age or its
// workspace only if the command itself names the server.
Sessions only_on_server(Context& context, const Arguments& arguments, const Sessions& own) {
  if (!arguments.has("session") && !arguments.has("db")) return {};
  Arguments rest = arguments.has("session") ? Arguments() : arguments;
  for (const std::string& prefix : arguments.list("session")) {
    if (std::ranges::none_of(own, [&](const history::Session& one) {
          return one.info.id.starts_with(prefix) || one.info.host + ":" + one.info.id == prefix;
        }))
      rest.add(forget_parameters.front(), prefix);
  }
  if (arguments.has("session") && !rest.has("session")) return {};
  Sessions sessions = chosen_to_forget(context.store(), context.scope(), rest, false);
  std::erase_if(sessions, [&](const history::Session& one) {
    return history::find_session_by_key(context.local_store(), one.key).has_value();
  });
  return sessions;
}

void forget_on_server(Context& context, const ForgetReport& report, history::Resumption resumption,
                      Time before) {
  std::vector<team::Removal> removals;
  removals.reserve(report.sessions.size());
  // The server's copy may end later than ours.
  for (const SessionView& view : report.sessions)
    removals.push_back({view.session.key,
                        std::max(history::left_out_until(view.session, resumption), before - 1)});
  history::Store server(context.open_server(context.server().url), context.config());
  if (context.local_store().setting(has_pushed_setting) != 0 &&
      team::access_to(*server.db().server(), context.team_workspace().id()) == team::Access::none)
    context.caller().warn("whatever was pushed of this workspace stays on the server");
  try {
    team::remove_everywhere(server, removals, context.team_workspace().id());
  } catch (const Error& error) {
    if (error.code() != ErrorCode::refused) throw;
    throw Error(error.code(), error.what(),
                "nothing was forgotten on this machine; --db local does that alone");
  }
}

// A subfolder, or a mistyped one, would stand for the whole repository around it.
void require_workspace_root(Context& context, const Arguments& arguments) {
  const std::string named =
      real_path(context.environment().expand_home(arguments.text("workspace")));
  const history::Workspace workspace = context.workspace().workspace;
  if (arguments.has("demo") || workspace.id == hash_text(named) || workspace.path == named) return;
  throw Error(
      ErrorCode::refused,
      fmt::format("{} is only a part of the workspace {}", named, workspace.path),
      fmt::format("to forget all of that, pass --workspace {}", shell_quoted(workspace.path)));
}

// A folder that is named stands for every repository that has been there.
history::Scope scope_to_forget(Context& context, const Arguments& arguments) {
  history::Scope scope = context.local_scope();
  if (!arguments.has("workspace") || arguments.has("session")) return scope;
  for (const history::Workspace& known : history::known_workspaces(context.local_store())) {
    if (known.path == context.folder()) scope.workspaces.push_back(known.id);
  }
  return scope;
}

// What is near the sessions, and stays.
std::vector<std::string> left_beside(Context& context, const Arguments& arguments,
                                     const Sessions& sessions) {
  history::Store& store = context.local_store();
  std::vector<std::string> left;
  for (const history::Session& fork : history::forks_keeping_events_of(store, sessions))
    left.push_back(fmt::format("the fork {} keeps the events that it shares", fork.info.id));
  const history::Scope scope = scope_to_forget(context, arguments);
  if (arguments.has("session") || scope.is_everything || !arguments.has("workspace")) return left;

  for (const history::WorkspaceSummary& known : history::list_workspaces(store)) {
    if (is_within(known.workspace.path, context.folder()) &&
        std::ranges::count(scope.workspaces, known.workspace.id) == 0)
      left.push_back(fmt::format("{} in the workspace {}", counted(known.sessions, "session"),
                                 known.workspace.path));
  }
  if (!arguments.has("before") && !context.uses_server() && context.has_board_store() &&
      context.board_store().has_board(context.board_scope()))
    left.emplace_back("the workspace's board");
  return left;
}

constexpr const char* still_being_read =
    "another process is still reading the store, so the old text stays in its files until the "
    "first "
    "command after that process ends";

std::string question_about(const ForgetReport& report, Time before, bool reaches_server) {
  std::int64_t events = 0;
  std::set<std::string> workspaces;
  for (const SessionView& view : report.sessions) {
    events += view.session.events;
    workspaces.insert(view.session.workspace_path);
  }
  return fmt::format(
      "Forget {} with {} in {}, {}{}for good?", counted(std::ssize(report.sessions), "session"),
      counted(events, "event"),
      workspaces.size() == 1 ? *workspaces.begin() : counted(std::ssize(workspaces), "workspace"),
      before != 0 ? fmt::format("last active before {} UTC, ", search::short_time(before)) : "",
      reaches_server ? "here and on the team's server, " : "");
}

Result run_forget(Context& context, const Arguments& arguments) {
  const bool names_workspace = arguments.has("workspace") && !arguments.has("all-workspaces");
  if (arguments.has("session") ? arguments.has("before")
                               : !arguments.has("before") && !names_workspace) {
    throw Error(ErrorCode::usage,
                "say what to forget: a SESSION, or --before TIME, or --workspace DIR");
  }
  context.catch_up_fully();
  if (names_workspace && !arguments.has("session")) require_workspace_root(context, arguments);
  history::Store& store = context.local_store();
  const Sessions own = chosen_to_forget(store, scope_to_forget(context, arguments), arguments,
                                        context.uses_server());
  const Sessions others =
      context.uses_server() ? only_on_server(context, arguments, own) : Sessions();
  ForgetReport report{.is_dry_run = arguments.has("dry-run"),
                      .left = left_beside(context, arguments, own)};
  for (const history::Session& session : own) report.sessions.push_back(view_of(store, session));
  for (const history::Session& session : others)
    report.sessions.push_back(view_of(context.store(), session));
  if (report.is_dry_run || report.sessions.empty()) return report;

  context.confirm(question_about(report, arguments.start_time("before"), context.uses_server()));
  const auto resumption =
      arguments.has("before") ? history::Resumption::is_imported : history::Resumption::stays_out;
  if (context.uses_server()) {
    forget_on_server(context, report, resumption, arguments.start_time("before"));
  } else if (store.setting(has_pushed_setting) != 0) {
    context.caller().warn(
        "what was pushed stays on the team's server until the next annals team push");
  }
  if (own.empty()) return report;
  const File importer = context.lock_for_import();
  if (!history::forget(store, own, resumption)) report.left.emplace_back(still_being_read);
  return report;
}

constexpr std::array redact_parameters{dry_run_parameter};

Result run_redact(Context& context, const Arguments& arguments) {
  context.catch_up_fully();
  const bool is_dry_run = arguments.has("dry-run");
  const auto [outdated, faults] = history::check_rules(context.local_store());
  for (const std::string& fault : faults) context.caller().warn(fault);
  const auto redact_board = [&context](bool dry_run) -> std::int64_t {
    std::vector<std::string> ignored;  // Reported above, or by the board's own commands.
    std::int64_t secrets = 0;
    if (context.uses_server()) {
      secrets += context.board_store().redact(
          [&](const std::string& /*name*/) {
            return history::valid_rules_for(context.config(), context.root(), ignored);
          },
          dry_run);
    }
    if (!exists(board::Store::path_in(context.store_folder()))) return secrets;
    return secrets +
           board::Store(context.store_folder())
               .redact(
                   [&](const std::string& workspace) {
                     return history::valid_rules_for(context.config(), workspace, ignored);
                   },
                   dry_run);
  };
  RedactReport report{.is_dry_run = is_dry_run, .board_secrets = redact_board(true)};
  if (outdated == 0 && report.board_secrets == 0) return report;
  if (!is_dry_run) {
    context.confirm(fmt::format("Apply the current redaction rules to {}{}, for good?",
                                counted(outdated, "session"),
                                report.board_secrets > 0 ? " and the board" : ""));
    report.board_secrets = redact_board(false);
  }
  const File importer = context.lock_for_import();
  report.changes = history::redact_store(context.local_store(), is_dry_run);
  if (!report.changes.is_scrubbed) context.caller().warn(still_being_read);
  return report;
}

}  // namespace

constinit const Operation forget_operation{
    .name = "forget",
    .summary = "Remove sessions from the store for good",
    .examples =
        "forget 89a489d2\nforget --before 2026-01-01 --all-workspaces --dry-run\n"
        "forget --workspace ~/clients/old-project",
    .parameters = forget_parameters,
    .run = run_forget};

constinit const Operation redact_operation{
    .name = "redact",
    .summary = "Apply newer redaction rules to all that is stored",
    .examples = "redact --dry-run\nredact --yes",
    .parameters = redact_parameters,
    .run = run_redact};

}  // namespace annals::api
