// `annals handoff`
#include <fmt/core.h>

#include "answers/brief.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "ops/answers/sections.hpp"
#include "ops/answers/sources.hpp"
#include "ops/board/rows.hpp"
#include "ops/core/common_arguments.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "ops/sessions/session_view.hpp"
#include "search/outline.hpp"

namespace annals::ops {
namespace {

struct BriefArguments {
  std::optional<std::string> session;
};

constexpr auto brief_parameters =
    parameters_of<BriefArguments>(positional<&BriefArguments::session>(
        "session", "SESSION", "its id, or any unique prefix (default: the latest)", Use::optional));

struct BriefAnswer {
  answers::Brief brief;
  SessionView session;

  static constexpr bool stays_whole = true;
};

history::Session session_to_hand_off(Context& context, const BriefArguments& arguments) {
  if (arguments.session) return session_named(context, *arguments.session);
  LatestSessions latest = latest_sessions(context, 1);
  if (latest.sessions.empty())
    throw Error(ErrorCode::not_found, "this workspace has no session",
                "--all-workspaces looks everywhere");
  return std::move(latest.sessions.front().session);
}

BriefAnswer run_brief(Context& context, const BriefArguments& arguments) {
  context.importer.catch_up();
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  const history::Session session = session_to_hand_off(context, arguments);
  BriefAnswer answer{.brief = answers::brief_of(store, session, context.caller.worktree()),
                     .session = view_of(context, session)};
  // A session that was found in another workspace has its tasks on that workspace's board.
  const CommonArguments& options = context.caller.options();
  const bool is_anywhere = options.all_workspaces && !options.demo && !context.stores.uses_server();
  read_board(context, [&](board::Store& board) {
    const board::Scope scope =
        is_anywhere ? board.scope_of(session.workspace_path) : context.stores.board_scope();
    answers::Brief with_board = answer.brief;
    answers::add_board_part(with_board, board, scope);
    answer.brief = std::move(with_board);
  });
  return answer;
}

TextLines unless_empty(const std::string& line) {
  return line.empty() ? TextLines() : TextLines{line};
}

Json to_json(const BriefAnswer& answer) {
  const answers::Brief& brief = answer.brief;
  return {{"session", session_json(answer.session)},
          {"goal", stored(brief.goal)},
          {"prompts", brief.latest_prompts},
          {"last_reply", stored(brief.last_reply)},
          {"todo", or_null(brief.todo)},
          {"tasks", json_array(brief.tasks.items, task_json)},
          {"blockers", json_array(brief.blockers.items, fact_json)},
          {"decisions", json_array(brief.decisions.items, fact_json)},
          {"files", brief.files.items},
          {"failing", brief.failing.items},
          {"not_run", brief.not_run.items},
          {"more",
           {{"tasks", brief.tasks.more},
            {"blockers", brief.blockers.more},
            {"files", brief.files.more},
            {"failing", brief.failing.more},
            {"not_run", brief.not_run.more}}}};
}

TextOutput to_text(const BriefAnswer& answer, const Style& style) {
  const answers::Brief& brief = answer.brief;
  const SessionInfo& info = brief.session.info;
  std::string text = safe_line(fmt::format("Handoff of {} session {}, in {}{}, last active {} UTC",
                                           info.host, answer.session.short_id, info.cwd,
                                           info.branch.empty() ? "" : " on " + info.branch,
                                           search::short_time(brief.session.ended)),
                               400) +
                     "\n";
  text += titled_lines("Goal", unless_empty(brief.goal), style) +
          titled_lines("Latest prompts", brief.latest_prompts, style) +
          titled_lines("Last reply", unless_empty(brief.last_reply), style) +
          titled_lines("In progress", unless_empty(brief.todo), style);
  text += titled_lines("Open tasks", lines_of(brief.tasks.items), style, brief.tasks.more) +
          titled_lines("Blockers", lines_of(brief.blockers.items), style, brief.blockers.more) +
          titled_lines("Decisions", lines_of(brief.decisions.items), style);
  text += titled_lines("Files changed", brief.files.items, style, brief.files.more) +
          titled_lines("Tests failing", brief.failing.items, style, brief.failing.more) +
          titled_lines("Tests not run since the last edit", brief.not_run.items, style,
                       brief.not_run.more);
  return {text + fmt::format("\nIn full: {} show {} --outline\n", style.program,
                             safe_line(shell_quoted(answer.session.short_id)))};
}

}  // namespace

extern constinit const Operation handoff_operation{
    .name = "handoff",
    .summary = "Write a brief with which any agent can carry on a session",
    .examples = "handoff\nhandoff 89a489d2 --for-model",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_brief, brief_parameters>,
};

}  // namespace annals::ops
