// Annals inside an agent: setting it up, its two frontends, and the guard's replay.
#include <fmt/core.h>

#include "api/operation_rows.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"

namespace annals::api {
namespace {

constexpr auto guard_parameters = std::to_array<Parameter>({
    {"session", Type::text, "SESSION", "its id, or any unique prefix", Use::required},
});

Result run_guard(Context& context, const Arguments& arguments) {
  context.catch_up();
  history::Store& store = context.store();
  const db::Transaction snapshot = store.db().snapshot();
  const history::Session session =
      history::find_session(store, context.scope(), arguments.text("session"));
  return GuardReport{
      view_of(store, session),
      guard::replay(store, session, guard::limits_for(context.config().hooks.sensitivity)),
      coverage_of(context, false)};
}

constexpr auto setup_parameters = std::to_array<Parameter>({
    {"host", Type::text, "HOST",
     "claude, codex, gemini, dsh, ... (default: all that are installed)", Use::optional},
    {"remove", Type::flag, "", "take Annals out again"},
    {"writable-store", Type::flag, "", "let commands in the host's sandbox write the store"},
    dry_run_parameter,
});

std::string description_of(const std::vector<hosts::HostPlan>& plans) {
  std::string text;
  for (const hosts::HostPlan& plan : plans) {
    for (const hosts::SettingsEdit& edit : plan.edits) text += edit.description();
  }
  return text;
}

Result run_setup(Context& context, const Arguments& arguments) {
  if (arguments.has("demo")) throw Error(ErrorCode::usage, "the demo has no agent to set up");
  const Caller& caller = context.caller();
  SetupReport report{.is_removal = arguments.has("remove"), .is_dry_run = arguments.has("dry-run")};
  hosts::SetupRequest request{
      .environment = caller.environment,
      .program = setup::lasting_path(path_of_this_program(), caller.environment),
      .store = context.store_folder(),
      .removes = report.is_removal,
      .opens_sandbox = arguments.has("writable-store")};
  const std::string host = to_lower(arguments.text("host"));
  report.plans = setup::plan(host, request);
  if (report.is_dry_run || description_of(report.plans).empty()) return report;

  report.was_shown = caller.ask && !arguments.has("yes");
  const bool has_sandbox = std::ranges::any_of(report.plans, &hosts::HostPlan::could_open_sandbox);
  if (report.was_shown && has_sandbox &&
      caller.ask(
          fmt::format("Let commands in your agents' sandboxes write to {}? The board needs that.",
                      request.store))) {
    request.opens_sandbox = true;
    report.plans = setup::plan(host, request);
  }
  context.confirm("\n" + description_of(report.plans) + "Make these changes?");
  hosts::carry_out(report.plans);
  return report;
}

constexpr auto hook_parameters = std::to_array<Parameter>({
    {"host", Type::text, "HOST", "claude, codex, gemini or dsh", Use::required},
});

constexpr std::array serve_parameters{
    Parameter{"port", Type::count, "N", "on loopback (default: a free one)"}};

}  // namespace

constinit const Operation guard_operation{
    .name = "guard",
    .summary = "Replay a session, and list the loops that the guard would have found",
    .examples = "guard 89a489d2",
    .parameters = guard_parameters,
    .frontends = Frontends::all,
    .is_local = true,
    .run = run_guard};

constinit const Operation setup_operation{
    .name = "setup",
    .summary = "Add Annals' hooks and MCP server to your agents",
    .examples = "setup\nsetup codex --dry-run\nsetup claude --remove",
    .parameters = setup_parameters,
    .is_local = true,
    .run = run_setup};

constinit const Operation hook_operation{.name = "hook",
                                         .summary = "Answer an agent's hook; setup registers this",
                                         .examples = "hook claude < event.json",
                                         .parameters = hook_parameters,
                                         .is_local = true};

constinit const Operation mcp_operation{
    .name = "mcp",
    .summary = "Serve MCP on standard input and output; setup registers this",
    .examples = "mcp"};

constinit const Operation serve_operation{.name = "serve",
                                          .summary = "Show it all in a browser, on this machine",
                                          .examples = "serve\n--demo serve --port 7420",
                                          .parameters = serve_parameters};

}  // namespace annals::api
