// `annals forget`
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/local_time.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "history/forget.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "ops/sessions/session_view.hpp"
#include "ops/team/push.hpp"
#include "ops/upkeep/reports.hpp"
#include "team/removal.hpp"
#include "team/server.hpp"

namespace annals::ops {
namespace {

struct ForgetArguments {
  std::vector<std::string> session;
  Period before;
  bool dry_run = false;
};

constexpr auto forget_parameters = parameters_of<ForgetArguments>(
    positional<&ForgetArguments::session>("session", "SESSION",
                                          "these sessions, with their subagents", Use::any_number),
    option<&ForgetArguments::before>("before", "TIME",
                                     "every session last active before this time"),
    dry_run_parameter<&ForgetArguments::dry_run>);

struct ForgetReport {
  std::vector<SessionView> sessions;
  bool is_dry_run = false;
  std::vector<std::string> left;  // What stays, though the request may have meant it.

  static constexpr bool stays_whole = true;
};

using Sessions = std::vector<history::Session>;

// With `may_lack`, a name that this store does not know is passed over.
Sessions chosen_to_forget(history::Store& store, const history::Scope& scope,
                          const ForgetArguments& arguments, bool may_lack) {
  const db::Transaction snapshot = store.db().snapshot();
  if (arguments.session.empty())
    return history::sessions_to_forget(store, scope, arguments.before.start);
  Sessions sessions;
  for (const std::string& prefix : arguments.session) {
    try {
      sessions.push_back(history::find_session(store, scope, prefix));
    } catch (const Error& error) {
      const bool may_be_on_server = may_lack && prefix != history::latest_session_name;
      if (!may_be_on_server || error.code() != ErrorCode::not_found) throw;
    }
  }
  return history::with_subagents(store, std::move(sessions));
}

// A name means this machine's session, if it has one. What others pushed goes by its age or its
// workspace only if the command itself names the server.
Sessions only_on_server(Context& context, const ForgetArguments& arguments, const Sessions& own) {
  if (arguments.session.empty() && !context.caller.options().db) return {};
  ForgetArguments rest{.before = arguments.before};
  for (const std::string& prefix : arguments.session) {
    if (prefix == history::latest_session_name) continue;  // Never a colleague's.
    if (std::ranges::none_of(own, [&](const history::Session& one) {
          return one.info.id.starts_with(prefix) || one.info.host + ":" + one.info.id == prefix;
        }))
      rest.session.push_back(prefix);
  }
  if (!arguments.session.empty() && rest.session.empty()) return {};
  Sessions sessions =
      chosen_to_forget(context.stores.history(), context.stores.scope(), rest, false);
  std::erase_if(sessions, [&](const history::Session& one) {
    return history::find_session_by_key(context.stores.local_history(), one.key).has_value();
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
  history::Store server(context.stores.open_server(context.stores.server().url),
                        context.caller.config());
  if (context.stores.local_history().setting(has_pushed_setting) != 0 &&
      team::access_to(*server.db().server(), context.stores.team_workspace().id()) ==
          team::Access::none)
    context.caller.warn("whatever was pushed of this workspace stays on the server");
  try {
    team::remove_everywhere(server, removals, context.stores.team_workspace().id());
  } catch (const Error& error) {
    if (error.code() != ErrorCode::refused) throw;
    throw Error(error.code(), error.what(),
                "nothing was forgotten; add --db local to forget it on this machine only");
  }
}

// A subfolder, or a mistyped one, would stand for the whole repository around it.
void require_workspace_root(Context& context) {
  const std::string named = real_path(
      context.caller.environment().expand_home(context.caller.options().workspace.value_or("")));
  const history::Workspace workspace = context.stores.workspace().workspace;
  if (context.caller.options().demo || workspace.id == hash_text(named) || workspace.path == named)
    return;
  throw Error(
      ErrorCode::refused,
      fmt::format("{} is only a part of the workspace {}", named, workspace.path),
      fmt::format("to forget all of that, pass --workspace {}", shell_quoted(workspace.path)));
}

// A folder that is named stands for every repository that has been there.
history::Scope scope_to_forget(Context& context, const ForgetArguments& arguments) {
  history::Scope scope = context.stores.local_scope();
  if (!context.caller.options().workspace || !arguments.session.empty()) return scope;
  for (const history::Workspace& known :
       history::known_workspaces(context.stores.local_history())) {
    if (known.path == context.caller.folder()) scope.workspaces.push_back(known.id);
  }
  return scope;
}

// What the user may expect to go with these sessions, but stays: forks, nested workspaces, the
// board.
std::vector<std::string> left_beside(Context& context, const ForgetArguments& arguments,
                                     const Sessions& sessions) {
  history::Store& store = context.stores.local_history();
  std::vector<std::string> left;
  for (const history::Session& fork : history::forks_keeping_events_of(store, sessions))
    left.push_back(fmt::format("the fork {} keeps the events that it shares", fork.info.id));
  const history::Scope scope = scope_to_forget(context, arguments);
  if (!arguments.session.empty() || scope.is_everything || !context.caller.options().workspace)
    return left;

  for (const history::WorkspaceSummary& known : history::list_workspaces(store)) {
    if (is_within(known.workspace.path, context.caller.folder()) &&
        std::ranges::count(scope.workspaces, known.workspace.id) == 0)
      left.push_back(fmt::format("{} in the workspace {}", counted(known.sessions, "session"),
                                 known.workspace.path));
  }
  if (!arguments.before.is_given() && !context.stores.uses_server() &&
      context.stores.has_board_store() &&
      context.stores.board_store().has_board(context.stores.board_scope()))
    left.emplace_back("the workspace's board");
  return left;
}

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
      before != 0 ? fmt::format("last active before {} {}, ", short_time(before), zone_at(before))
                  : "",
      reaches_server ? "here and on the team's server, " : "");
}

ForgetReport run_forget(Context& context, const ForgetArguments& arguments) {
  const bool names_workspace =
      context.caller.options().workspace.has_value() && !context.caller.options().all_workspaces;
  const bool is_by_name = !arguments.session.empty();
  const bool is_by_age = arguments.before.is_given();
  const bool chooses_nothing = !is_by_name && !is_by_age && !names_workspace;
  if (chooses_nothing || (is_by_name && is_by_age)) {
    throw Error(ErrorCode::usage,
                "say what to forget: a SESSION, or --before TIME, or --workspace DIR");
  }
  // What was not imported yet would otherwise arrive after it was forgotten.
  context.importer.catch_up_fully();
  if (names_workspace && arguments.session.empty()) require_workspace_root(context);
  history::Store& store = context.stores.local_history();
  const Sessions own = chosen_to_forget(store, scope_to_forget(context, arguments), arguments,
                                        context.stores.uses_server());
  const Sessions others =
      context.stores.uses_server() ? only_on_server(context, arguments, own) : Sessions();
  ForgetReport report{.is_dry_run = arguments.dry_run,
                      .left = left_beside(context, arguments, own)};
  for (const history::Session& session : own)
    report.sessions.push_back(unconfined_view_of(store, session));
  for (const history::Session& session : others)
    report.sessions.push_back(unconfined_view_of(context.stores.history(), session));
  if (report.is_dry_run || report.sessions.empty()) return report;

  context.caller.confirm(
      question_about(report, arguments.before.start, context.stores.uses_server()));
  // A session that went for its age may come back when it is resumed; one that was named may not.
  const auto resumption = arguments.before.is_given() ? history::Resumption::is_imported
                                                      : history::Resumption::stays_out;
  // The server goes first: if it refuses, nothing has changed here either.
  if (context.stores.uses_server()) {
    forget_on_server(context, report, resumption, arguments.before.start);
  } else if (store.setting(has_pushed_setting) != 0) {
    context.caller.warn(
        "what was pushed stays on the team's server until the next annals team push");
  }
  if (own.empty()) return report;
  const File importer = context.importer.lock_for_import();
  if (!history::forget(store, own, resumption)) report.left.emplace_back(still_being_read);
  return report;
}

Json to_json(const ForgetReport& report) {
  return {{"sessions", json_array(report.sessions, session_json)},
          {"dry_run", report.is_dry_run},
          {"left", report.left}};
}

TextOutput to_text(const ForgetReport& report, const Style& style) {
  const std::string left = listed("Left", report.left, style);
  if (report.sessions.empty()) return {"No session matches.\n" + left};
  return {
      .result = fmt::format("{}{} {}.\n{}", session_table(report.sessions, style),
                            report.is_dry_run ? "Would forget" : "Forgot",
                            counted(std::ssize(report.sessions), "session"), left),
      .notes = report.is_dry_run
                   ? ""
                   : "The agents' own logs were not touched; Annals will not import them again.\n"};
}

}  // namespace

extern constinit const Operation forget_operation{
    .name = "forget",
    .summary = "Remove sessions from the store for good",
    .examples =
        "forget 89a489d2\nforget --before 2026-01-01 --all-workspaces --dry-run\n"
        "forget --workspace ~/clients/old-project",
    .handler = handler<run_forget, forget_parameters>,
};

}  // namespace annals::ops
