// Taking sessions and secrets out of the store.
#include <fmt/core.h>

#include <array>
#include <set>

#include "api/operation_rows.hpp"
#include "base/text.hpp"
#include "history/forget.hpp"

namespace annals::api {
namespace {

constexpr auto forget_parameters = std::to_array<Parameter>({
    {"session", Type::text, "SESSION", "these sessions, with their subagents", Use::any_number},
    {"before", Type::time, "TIME", "every session last active before this time"},
    dry_run_parameter,
});

std::vector<history::Session> chosen_to_forget(Context& context, const Arguments& arguments) {
  history::Store& store = context.store();
  const db::Transaction snapshot = store.db().snapshot();
  if (!arguments.has("session")) {
    return history::sessions_to_forget(store, context.scope(), arguments.start_time("before"));
  }
  std::vector<history::Session> sessions;
  for (const std::string& prefix : arguments.list("session")) {
    sessions.push_back(history::find_session(store, context.scope(), prefix));
  }
  return history::with_subagents(store, std::move(sessions));
}

// A subfolder, or a mistyped one, would stand for the whole repository around it.
void require_workspace_root(Context& context, const Arguments& arguments) {
  const std::string named =
      real_path(context.environment().expand_home(arguments.text("workspace")));
  const history::Workspace workspace = context.workspace().workspace;
  if (arguments.has("demo") || workspace.id == hash_text(named)) return;
  throw Error(
      ErrorCode::refused,
      fmt::format("{} is only a part of the workspace {}", named, workspace.path),
      fmt::format("to forget all of that, pass --workspace {}", shell_quoted(workspace.path)));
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
  history::Store& store = context.store();
  const std::vector<history::Session> sessions = chosen_to_forget(context, arguments);
  ForgetReport report{.is_dry_run = arguments.has("dry-run")};
  std::int64_t events = 0;
  std::set<std::string> workspaces;
  for (const history::Session& session : sessions) {
    report.sessions.push_back(view_of(store, session));
    events += session.events;
    workspaces.insert(session.workspace_path);
  }
  if (report.is_dry_run || sessions.empty()) return report;

  context.confirm(fmt::format(
      "Forget {} with {} in {}, for good?", counted(std::ssize(sessions), "session"),
      counted(events, "event"),
      workspaces.size() == 1 ? *workspaces.begin() : counted(std::ssize(workspaces), "workspace")));
  const File importer = context.become_importer();
  history::forget(
      store, sessions,
      arguments.has("before") ? history::Resumption::is_imported : history::Resumption::stays_out);
  return report;
}

constexpr std::array redact_parameters{dry_run_parameter};

Result run_redact(Context& context, const Arguments& arguments) {
  context.catch_up_fully();
  const bool is_dry_run = arguments.has("dry-run");
  const auto [outdated, faults] = history::check_rules(context.store());
  for (const std::string& fault : faults) context.caller().warn(fault);
  const auto redact_board = [&context](bool dry_run) -> std::int64_t {
    std::vector<std::string> ignored;  // Reported above, or by the board's own commands.
    if (!context.has_board_store()) return 0;
    return context.board_store().redact(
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
  const File importer = context.become_importer();
  report.changes = history::redact_store(context.store(), is_dry_run);
  return report;
}

}  // namespace

constinit const Operation forget_operation{
    .name = "forget",
    .summary = "Remove sessions from the store for good",
    .examples =
        "forget 4da8d241\nforget --before 2026-01-01 --all-workspaces --dry-run\n"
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
