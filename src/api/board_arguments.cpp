#include "api/board_arguments.hpp"

#include "insight/identity.hpp"

namespace annals::api {

board::Actor actor_of(Context& context, const Arguments& arguments) {
  const Caller& caller = context.caller();
  if (arguments.has("actor")) return {arguments.text("actor")};
  if (const std::string_view named = caller.environment.get("ANNALS_ACTOR"); !named.empty())
    return {std::string(named)};
  if (std::string session = insight::agent_session(caller.environment); !session.empty())
    return {std::move(session)};
  return {insight::system_user(caller.environment), caller.is_at_terminal};
}

std::optional<std::string> only_run(const Arguments& arguments) {
  arguments.require_not_both("run", "no-run");
  if (arguments.has("no-run")) return "";
  if (!arguments.has("run")) return std::nullopt;
  board::require_name("a run", arguments.text("run"));
  return arguments.text("run");
}

std::string run_of(Context& context, const Arguments& arguments) {
  return only_run(arguments).value_or(insight::agent_session(context.caller().environment));
}

std::int64_t id_in(const Arguments& arguments, std::string_view name) {
  if (arguments.count(name) == 0)
    throw Error(ErrorCode::not_found, "nothing has the number 0", "annals board shows the numbers");
  return arguments.count(name).value_or(0);
}

TaskAnswer answer_with(Context& context, const board::Task& task, std::string outcome) {
  board::Board& board = context.board();
  return {.detail = {.line = board::line_of(board, task),
                     .after = board::predecessors_of(board.store(), task.id)},
          .outcome = std::move(outcome)};
}

}  // namespace annals::api
