#include "ops/agents/hook.hpp"

#include "agent/held_advice.hpp"
#include "agent/hook_records.hpp"
#include "history/redaction.hpp"

namespace annals::ops {
namespace {

agent::BoardPart team_board_part(Context& context, const std::string& actor) try {
  const db::Transaction snapshot = context.stores.board_store().db().snapshot();
  return agent::board_part(context.stores.board_store(), context.stores.board_scope(), actor);
} catch (const Error& error) {
  context.caller.warn(error.what());
  return {};
}

}  // namespace

bool hook_needs_server(Context& context, const hosts::HookPayload& payload) {
  return payload.moment == hosts::Moment::start && context.caller.config().hooks.context &&
         context.stores.uses_server();
}

agent::Advice run_hook(Context& context, const std::string& host, hosts::HookPayload payload) {
  using hosts::Moment;
  const HookSettings& settings = context.caller.config().hooks;
  const std::string store = context.caller.store_folder();
  const std::string root = context.caller.root();
  const Moment moment = payload.moment;
  make_private_folder(store);
  if (!hosts::host_with_hooks(host).hooks->names_caller) agent::note_caller(store, root, payload);

  const bool starts_or_stops_session =
      (moment == Moment::start || moment == Moment::stop) && payload.subagent.empty();
  if (starts_or_stops_session && settings.imports) context.importer.import_detached();
  if (moment == Moment::stop) {
    if (starts_or_stops_session) agent::drop_old_hook_state(store);
    if (!settings.untested || payload.is_sent_back || payload.event == "SessionEnd") return {};
  }
  const std::string_view named = context.caller.client().environment.get("ANNALS_ACTOR");
  agent::HookSurroundings around{.host = hosts::host_named(host),
                                 .store = store,
                                 .workspace = root,
                                 .actor = named.empty() ? payload.actor() : std::string(named),
                                 .settings = settings,
                                 .redactor = history::redactor_for(context.caller.config(), root),
                                 .worktree = context.caller.worktree()};
  if (context.stores.uses_server()) {
    around.read_team_board = [&, is_due = hook_needs_server(context, payload)] {
      return is_due ? team_board_part(context, around.actor) : agent::BoardPart();
    };
  }
  return agent::advise_when_heard(std::move(payload), around);
}

}  // namespace annals::ops
