#include "api/board_arguments.hpp"

#include "agent/identity.hpp"
#include "verify/approvals.hpp"

namespace annals::api {

namespace {

// Empty for a person, or for an agent whose host tells nothing.
agent::Identity agent_identity(Context& context) {
  const Environment& environment = context.caller().environment;
  if (!context.caller().identity.actor.empty()) return context.caller().identity;
  const std::string session = agent::agent_session(environment);
  if (const std::string_view thread = environment.get("CODEX_THREAD_ID"); !thread.empty()) {
    const std::string_view root = environment.get("CODEX_SESSION_ID");
    return {session, std::string(root.empty() ? thread : root)};
  }
  if (!context.caller().is_command_line || !agent::is_run_by_agent(environment))
    return {session, session};
  return agent::shell_caller(context.store_folder(), session, context.root())
      .value_or(agent::Identity{session, session});
}

}  // namespace

board::Actor actor_of(Context& context, const Arguments& arguments) {
  const Caller& caller = context.caller();
  if (arguments.has("actor")) return {arguments.text("actor")};
  if (const std::string_view named = caller.environment.get("ANNALS_ACTOR"); !named.empty())
    return {std::string(named)};
  if (std::string session = agent_identity(context).actor; !session.empty())
    return {std::move(session)};
  return {agent::system_user(caller.environment), caller.is_at_terminal};
}

std::optional<std::string> only_run(const Arguments& arguments) {
  arguments.require_not_both("run", "no-run");
  if (arguments.has("no-run")) return "";
  if (!arguments.has("run")) return std::nullopt;
  board::require_name("a run", arguments.text("run"));
  return arguments.text("run");
}

std::string run_of(Context& context, const Arguments& arguments) {
  if (std::optional<std::string> named = only_run(arguments)) return std::move(*named);
  try {
    return agent_identity(context).run;
  } catch (const Error& error) {
    // An actor that is in doubt has named itself by now, and that says nothing of its run.
    if (error.code() != ErrorCode::ambiguous) throw;
    return agent::agent_session(context.caller().environment);
  }
}

std::int64_t id_in(const Arguments& arguments, std::string_view name) {
  if (arguments.count(name) == 0)
    throw Error(ErrorCode::not_found, "nothing has the number 0", "annals board shows the numbers");
  return arguments.count(name).value_or(0);
}

void approve_command(Context& context, const board::Task& task, const board::Actor& actor) try {
  // Only there does a person, or an agent's permission prompt, see the command.
  if (!context.caller().is_command_line || task.verify.empty()) return;
  verify::Approvals(context.store_folder(), context.root(), actor.name).add(task);
} catch (const Error& error) {
  context.caller().warn(
      fmt::format("{}; task verify will ask before it runs the command", error.what()));
}

bool is_approved(Context& context, const board::Task& task, const board::Actor& actor) {
  return verify::Approvals(context.store_folder(), context.root(), actor.name).has(task);
}

TaskAnswer answer_with(Context& context, const board::Task& task, std::string outcome) {
  board::Board& board = context.board();
  return {.detail = {.line = board::line_of(board, task),
                     .after = board::predecessors_of(board.store(), task.id)},
          .outcome = std::move(outcome)};
}

}  // namespace annals::api
