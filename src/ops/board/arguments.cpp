#include "ops/board/arguments.hpp"

#include "agent/identity.hpp"
#include "base/error.hpp"
#include "ops/context/context.hpp"
#include "ops/core/parameter.hpp"

namespace annals::ops {
namespace {

// Empty for a person, or for an agent whose host tells nothing.
agent::Identity agent_identity(Context& context) {
  const Environment& environment = context.caller.client().environment;
  if (!context.caller.client().identity.actor.empty()) return context.caller.client().identity;
  const std::string session = agent::agent_session(environment);
  if (const std::string_view thread = environment.get("CODEX_THREAD_ID"); !thread.empty()) {
    const std::string_view root = environment.get("CODEX_SESSION_ID");
    return {.actor = session, .run = std::string(root.empty() ? thread : root)};
  }
  if (!context.caller.client().is_command_line || !agent::is_run_by_agent(environment))
    return {.actor = session, .run = session};
  return agent::shell_caller(context.caller.store_folder(), session, context.caller.root())
      .value_or(agent::Identity{.actor = session, .run = session});
}

}  // namespace

board::Actor actor_of(Context& context) {
  const Client& client = context.caller.client();
  if (const std::optional<std::string>& actor = context.caller.options().actor) return {*actor};
  if (const std::string_view named = client.environment.get("ANNALS_ACTOR"); !named.empty())
    return {std::string(named)};
  if (std::string session = agent_identity(context).actor; !session.empty())
    return {std::move(session)};
  return {.name = agent::system_user(client.environment), .leads_all = client.is_at_terminal};
}

std::optional<std::string> only_run(const RunArguments& arguments) {
  if (arguments.run && arguments.no_run) throw conflicting_flags("run", "no-run");
  if (arguments.no_run) return "";
  if (!arguments.run) return std::nullopt;
  board::require_name("a run", *arguments.run);
  return arguments.run;
}

std::string run_of(Context& context, const RunArguments& arguments) {
  if (std::optional<std::string> named = only_run(arguments)) return std::move(*named);
  try {
    return agent_identity(context).run;
  } catch (const Error& error) {
    // Several agents are calling at once. --actor settles who acts, but not the run.
    if (error.code() != ErrorCode::ambiguous) throw;
    return agent::agent_session(context.caller.client().environment);
  }
}

std::int64_t row_id(std::optional<std::int64_t> given) {
  if (given == 0)
    throw Error(ErrorCode::not_found, "nothing has the number 0", "annals board shows the numbers");
  return given.value_or(0);
}

}  // namespace annals::ops
