// `annals sessions`
#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/sessions/filter.hpp"
#include "ops/sessions/session_view.hpp"
#include "redact/output.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t sessions_a_screen = 20;

struct SessionsArguments : SessionFilterArguments {
  std::optional<std::int64_t> limit;
  std::optional<std::string> session;
  std::optional<std::string> parent;
};

constexpr auto sessions_parameters = parameters_of<SessionsArguments>(
    option<&SessionsArguments::limit>("limit", "N",
                                      "at most this many (default 20; with --json, all)"),
    option<&SessionsArguments::session>("session", "ID", "only this session"),
    option<&SessionsArguments::parent>("parent", "ID", "only this session's subagents and forks"),
    host_parameter, branch_parameter, since_parameter, until_parameter);

struct SessionList {
  std::vector<SessionView> sessions;
  std::int64_t total = 0;
  Coverage coverage;
  bool stays_whole = false;  // The caller chose its size.
};

SessionList run_sessions(Context& context, const SessionsArguments& arguments) {
  context.importer.catch_up();
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  history::SessionFilter filter = session_filter(context, arguments);
  if (arguments.session) filter.only = session_named(context, *arguments.session).id;
  if (arguments.parent) filter.parent = session_named(context, *arguments.parent).info.id;
  const std::vector<history::SessionSize> found = history::select_sessions(store, filter);
  const auto finds_elsewhere = [&](const Stop& /*stop*/) {
    filter.scope = history::Scope::everything();
    return !history::select_sessions(store, filter).empty();
  };
  SessionList list{.total = std::ssize(found),
                   .coverage = coverage_of(context, found.empty(), finds_elsewhere),
                   .stays_whole = arguments.limit.has_value()};
  const bool is_for_program = context.caller.client().destination == redact::Destination::program;
  const std::int64_t limit =
      arguments.limit.value_or(is_for_program ? list.total : sessions_a_screen);
  for (const history::SessionSize& session : found) {
    if (std::ssize(list.sessions) == limit) break;
    list.sessions.push_back(view_of(context, history::load_session(store, session.id)));
  }
  return list;
}

Json to_json(const SessionList& list) {
  return with_coverage(
      {{"sessions", json_array(list.sessions, session_json)}, {"total", list.total}},
      list.coverage);
}

TextOutput to_text(const SessionList& list, const Style& style) {
  TextOutput output{.result = session_table(list.sessions, style),
                    .notes = list.total == 0 ? "No sessions.\n" : ""};
  if (std::ssize(list.sessions) < list.total) {
    output.notes += fmt::format("{} of {}; --limit shows more.\n", list.sessions.size(),
                                counted(list.total, "session"));
  }
  output.notes += coverage_notes(list.coverage);
  return output;
}

constexpr std::array sessions_tools{McpTool{
    .name = "sessions",
    .description = "List this project's sessions, the latest first. To continue one, use handoff.",
    .parameters = "host since limit workspace",
    .max_limit = 100,
    .columns = 200,
    .position = 54}};

}  // namespace

extern constinit const Operation sessions_operation{
    .name = "sessions",
    .summary = "List sessions, the most recently active first",
    .examples =
        "sessions\nsessions --branch main\nsessions --host codex --since 1w --all-workspaces",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_sessions, sessions_parameters>,
    .tools = sessions_tools,
};

}  // namespace annals::ops
