// The answers that join the history, the board and the code.
#include <fmt/core.h>

#include "api/operation_rows.hpp"
#include "base/git/repository.hpp"
#include "base/text.hpp"
#include "board/tables.hpp"
#include "history/redaction.hpp"
#include "impact/core/paths.hpp"

namespace annals::api {
namespace {

constexpr std::int64_t usual_why_sessions = 20;
constexpr std::int64_t usual_fixes = 3;
constexpr std::size_t rows_at_a_glance = 5;

std::size_t limit_in(const Arguments& arguments, std::int64_t usual) {
  return static_cast<std::size_t>(
      std::min<std::int64_t>(arguments.count("limit").value_or(usual), INT32_MAX));
}

constexpr auto why_parameters = std::to_array<Parameter>({
    {"path", Type::text, "PATH", "a file, which need not exist any more", Use::required},
    {"limit", Type::count, "N", "at most this many sessions (default 20)"},
});

std::string path_from_top(Context& context, const std::string& typed, const std::string& top) {
  const std::string path = context.project_file(typed, top);
  if (trim(typed).empty() || is_folder(path))
    throw Error(ErrorCode::bad_input, fmt::format("\"{}\" is not a file", typed), "name one file");
  // It may be in another worktree.
  const std::optional<Repository> repository = find_repository(std::string(parent_folder(path)));
  const std::string own_top =
      repository && repository->root == context.root() ? repository->checkout : top;
  return is_within(path, own_top) ? impact::joined("", path.substr(own_top.size())) : path;
}

Result run_why(Context& context, const Arguments& arguments) {
  const verify::Worktree worktree = context.worktree();
  const std::string path = path_from_top(context, arguments.text("path"), worktree.top);
  context.catch_up();
  history::Store& store = context.store();
  const db::Transaction snapshot = store.db().snapshot();
  WhyAnswer answer{answers::explain_file(path, limit_in(arguments, usual_why_sessions), store,
                                         context.scope(), worktree)};
  for (const answers::EditingSession& one : answer.why.sessions)
    answer.sessions.push_back(view_of(store, one.session));
  answer.coverage = coverage_of(context, answer.sessions.empty());
  if (!context.has_board_store()) return answer;
  const db::Transaction board_snapshot = context.board_store().db().snapshot();
  answers::add_board_part(answer.why, context.board_store(), context.board_scope(), worktree.top);
  return answer;
}

constexpr auto fix_parameters = std::to_array<Parameter>({
    {"error", Type::text, "ERROR_TEXT", "the message, or a tool's whole output", Use::one_or_more},
    {"limit", Type::count, "N", "at most this many (default 3)"},
});

Result run_fix(Context& context, const Arguments& arguments) {
  // What is stored was redacted too.
  std::string text = valid_utf8(join(arguments.list("error"), " "));
  history::redactor_for(context.config(), context.root()).apply(text);
  const history::ErrorLine error = history::main_error_in(text);
  if (error.words.empty())
    throw Error(ErrorCode::bad_input, "no line of that names a fault in words",
                "give the error's message");
  context.catch_up();
  history::Store& store = context.store();
  const db::Transaction snapshot = store.db().snapshot();
  FixAnswer answer{error.text, answers::find_fixes(
                                   store, {context.scope(), error, limit_in(arguments, usual_fixes),
                                           false, context.stop()})};
  for (const answers::Fix& fix : answer.fixes)
    answer.sessions.push_back(view_of(store, fix.session));
  answer.was_stopped = context.stop().requested();
  answer.coverage = coverage_of(context, answer.fixes.empty());
  return answer;
}

constexpr auto brief_parameters = std::to_array<Parameter>(
    {{"session", Type::text, "SESSION", "its id, or any unique prefix (default: the latest)",
      Use::optional}});

SessionList latest_sessions(Context& context, std::size_t count) {
  history::Store& store = context.store();
  const std::vector<history::SessionSize> found =
      history::select_sessions(store, {.scope = context.scope()});
  SessionList list{.total = std::ssize(found), .coverage = coverage_of(context, found.empty())};
  for (auto next = found.begin(); next != found.end() && list.sessions.size() < count; ++next) {
    if (history::Session session = history::load_session(store, next->id);
        !session.info.is_subagent)
      list.sessions.push_back(view_of(store, std::move(session)));
  }
  return list;
}

history::Session session_to_hand_off(Context& context, const Arguments& arguments) {
  if (arguments.has("session"))
    return history::find_session(context.store(), context.scope(), arguments.text("session"));
  SessionList latest = latest_sessions(context, 1);
  if (latest.sessions.empty())
    throw Error(ErrorCode::not_found, "this workspace has no session",
                "--all-workspaces looks everywhere");
  return std::move(latest.sessions.front().session);
}

Result run_brief(Context& context, const Arguments& arguments) {
  context.catch_up();
  history::Store& store = context.store();
  const db::Transaction snapshot = store.db().snapshot();
  const history::Session session = session_to_hand_off(context, arguments);
  BriefAnswer answer{answers::brief_of(store, session, context.worktree()),
                     view_of(store, session)};
  if (!context.has_board_store()) return answer;
  board::Store& board = context.board_store();
  const db::Transaction board_snapshot = board.db().snapshot();
  const bool is_anywhere = arguments.has("all-workspaces") && !arguments.has("demo");
  answers::add_board_part(answer.brief, board,
                          is_anywhere && !context.uses_server()
                              ? board.scope_of(session.workspace_path)
                              : context.board_scope());
  return answer;
}

void suggest(StatusReport& status, Context& context) {
  if (status.latest.sessions.empty()) {
    if (status.latest.coverage.other_workspaces.value_or(0) > 0)
      status.next.emplace_back("--all-workspaces", "the same for all your projects");
    status.next.insert(status.next.end(), {{"--demo", "a sample history to try things on"},
                                           {"doctor", "where logs were looked for"}});
  } else {
    status.next = {{"search WORDS", "what was said and done before"},
                   {"why PATH", "the prompts, tasks and tests behind a file"},
                   {"fix \"ERROR\"", "how an error was fixed last time"},
                   {"handoff", "a brief of the latest session, for another agent"}};
  }
  if (!status.ready.empty())
    status.next.emplace_back("task claim --next", "take the first task that is ready");
  if (!context.folder().empty() && !exists(context.store_folder() + "/hooks"))
    status.next.emplace_back("setup", "give your agents the hooks and the MCP tools");
  status.next.emplace_back("--help", "every command");
}

Result run_status(Context& context, const Arguments& arguments) {
  context.catch_up();
  const db::Transaction snapshot = context.store().db().snapshot();
  StatusReport status{arguments.has("all-workspaces") ? "" : context.root(),
                      latest_sessions(context, rows_at_a_glance)};
  if (context.has_board_store()) {
    board::Store& board = context.board_store();
    const db::Transaction board_snapshot = board.db().snapshot();
    const board::Scope scope = context.board_scope();
    status.totals = board::Totals(board, scope, 0, std::nullopt);
    for (const board::Place& place :
         members_after(board, scope, {board::List::ready}, {}, rows_at_a_glance))
      status.ready.push_back(load_task(board, place.id));
  }
  suggest(status, context);
  return status;
}

}  // namespace

constinit const Operation status_operation{
    .name = "status",
    .summary = "See this workspace at a status; also without a command",
    .examples = "status\nstatus --all-workspaces",
    .frontends = Frontends::all,
    .survives_damage = true,
    .run = run_status};

constinit const Operation why_operation{
    .name = "why",
    .summary = "Explain a file: its prompts, tasks, decisions, commits and tests",
    .examples = "why src/db/pool.ts\n--demo why src/orders/checkout.ts",
    .parameters = why_parameters,
    .frontends = Frontends::all,
    .survives_damage = true,
    .run = run_why};

constinit const Operation fix_operation{
    .name = "fix",
    .summary = "Find how an error was fixed before",
    .examples =
        "fix \"Error: timeout exceeded when trying to connect\"\nfix -- \"$(npm test 2>&1)\"",
    .parameters = fix_parameters,
    .frontends = Frontends::all,
    .survives_damage = true,
    .run = run_fix};

constinit const Operation handoff_operation{
    .name = "handoff",
    .summary = "Write a brief with which any agent can carry on a session",
    .examples = "handoff\nhandoff 89a489d2 --for-model",
    .parameters = brief_parameters,
    .frontends = Frontends::all,
    .survives_damage = true,
    .run = run_brief};

}  // namespace annals::api
