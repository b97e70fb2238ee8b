// `annals handoff`
#include <array>

#include "agent/identity.hpp"
#include "answers/brief_budget.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "ops/answers/handoff_text.hpp"
#include "ops/answers/sources.hpp"
#include "ops/board/rows.hpp"
#include "ops/core/common_arguments.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t usual_brief_budget = 30'000;
constexpr std::size_t model_brief_budget = 16'000;
constexpr std::size_t sessions_considered = 20;

struct BriefArguments {
  std::optional<std::string> session;
  std::optional<std::int64_t> budget;
};

constexpr auto brief_parameters = parameters_of<BriefArguments>(
    positional<&BriefArguments::session>(
        "session", "SESSION", "its id, any unique prefix, or \"last\" (default: the latest)",
        Use::optional),
    option<&BriefArguments::budget>("budget", "N", "at most this many characters in all"));

struct BriefAnswer {
  answers::Brief brief;
  SessionView session;
  std::size_t budget = 0;  // Zero is no limit.

  static constexpr bool stays_whole = true;
};

// An agent that asks in its first turn wants to carry on another session, not its own.
bool has_work_to_hand_off(const history::Session& session, const Client& client) {
  const std::string& id = session.info.id;
  const bool is_callers =
      id == client.identity.actor || id == agent::agent_session(client.environment);
  return is_callers ? session.prompts > 1 : session.prompts + session.tool_calls > 0;
}

history::Session session_to_hand_off(Context& context, const BriefArguments& arguments) {
  if (arguments.session) return session_named(context, *arguments.session);
  LatestSessions latest = latest_sessions(context, sessions_considered);
  if (latest.sessions.empty())
    throw Error(ErrorCode::not_found, "this workspace has no session",
                "--all-workspaces looks everywhere");
  for (SessionView& view : latest.sessions) {
    if (has_work_to_hand_off(view.session, context.caller.client())) return std::move(view.session);
  }
  return std::move(latest.sessions.front().session);
}

std::size_t brief_budget(const Client& client, const BriefArguments& arguments) {
  if (arguments.budget) return static_cast<std::size_t>(*arguments.budget);
  return client.destination == redact::Destination::model ? model_brief_budget : usual_brief_budget;
}

BriefAnswer run_brief(Context& context, const BriefArguments& arguments) {
  context.importer.catch_up();
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  const history::Session session = session_to_hand_off(context, arguments);
  BriefAnswer answer{.brief = answers::brief_of(store, session, context.caller.worktree()),
                     .session = view_of(context, session),
                     .budget = brief_budget(context.caller.client(), arguments)};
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

answers::Brief fitted(const BriefAnswer& answer, const Style& style) {
  return answers::fit_brief(answer.brief, answer.budget, [&](const answers::Brief& brief) {
    return count_characters(brief_text(brief, answer.session.short_id, style));
  });
}

Json passage_json(const answers::Passage& passage) {
  return passage.text.empty() ? Json() : Json(stored(passage.text));
}

Json todo_json(const guard::Todo& todo) {
  return {{"text", stored(todo.text)}, {"status", todo.is_started ? "in_progress" : "pending"}};
}

Json failing_check_json(const answers::FailingCheck& check) {
  return {{"command", stored(check.command)},
          {"seq", check.seq},
          {"errors", check.errors},
          {"edits_since", check.edits_since},
          {"later_run", id_or_null(check.later_run)}};
}

Json git_status_json(const answers::Brief& brief) {
  return {{"unknown_because", or_null(brief.git.unknown_because)},
          {"branch", or_null(brief.git.branch)},
          {"head", or_null(brief.git.head)},
          {"changes", brief.uncommitted.items}};
}

Json to_json(const BriefAnswer& answer) {
  const answers::Brief brief = fitted(answer, Style());
  const answers::Conversation& talk = brief.conversation;
  const std::vector<guard::Todo>& todos = brief.todos.items;
  const bool has_plan = !brief.plan.text.empty();
  Json prompts = Json::array();
  for (const answers::Passage& prompt : talk.latest_prompts) prompts.push_back(stored(prompt.text));
  Json failing = Json::array();
  for (const answers::FailingCheck& check : brief.failing.items)
    failing.push_back(stored(check.command));
  return {{"session", session_json(answer.session)},
          {"goal", stored(talk.goal.text)},
          {"agreed_to", passage_json(talk.agreed_to)},
          {"prompts", prompts},
          {"last_reply", stored(talk.last_reply.text)},
          {"plan", has_plan ? Json(stored(brief.plan.text)) : Json()},
          {"plan_source", has_plan ? Json(name_of(brief.plan.source)) : Json()},
          {"summary", passage_json(talk.summary)},
          {"todo",
           !todos.empty() && todos.front().is_started ? Json(stored(todos.front().text)) : Json()},
          {"todos", json_array(todos, todo_json)},
          {"tasks", json_array(brief.tasks.items, task_json)},
          {"blockers", json_array(brief.blockers.items, fact_json)},
          {"decisions", json_array(brief.decisions.items, fact_json)},
          {"files", brief.files.items},
          {"git", git_status_json(brief)},
          {"failing", failing},
          {"failures", json_array(brief.failing.items, failing_check_json)},
          {"not_run", brief.not_run.items},
          {"more",
           {{"todos", brief.todos.more},
            {"tasks", brief.tasks.more},
            {"blockers", brief.blockers.more},
            {"files", brief.files.more},
            {"changes", brief.uncommitted.more},
            {"failing", brief.failing.more},
            {"not_run", brief.not_run.more}}}};
}

TextOutput to_text(const BriefAnswer& answer, const Style& style) {
  std::string text = brief_text(fitted(answer, style), answer.session.short_id, style);
  if (answer.budget == 0 || count_characters(text) <= answer.budget) return {std::move(text)};
  return {.result = std::string(first_characters(text, answer.budget - 1)) + "\n",
          .notes = "The brief is cut short; a larger --budget shows the rest.\n"};
}

constexpr std::array handoff_tools{
    McpTool{.name = "handoff",
            .description = "A brief to carry on another session's work.",
            .parameters = "session budget workspace",
            .needs_caller = true,
            .position = 55}};

}  // namespace

extern constinit const Operation handoff_operation{
    .name = "handoff",
    .summary = "Write a brief with which any agent can carry on a session",
    .examples = "handoff\nhandoff 89a489d2 --for-model --budget 8000",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_brief, brief_parameters>,
    .tools = handoff_tools,
};

}  // namespace annals::ops
