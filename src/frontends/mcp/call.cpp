#include "frontends/mcp/call.hpp"

#include <fmt/core.h>

#include "agent/identity.hpp"
#include "api/confinement.hpp"
#include "base/text.hpp"
#include "render/render.hpp"

namespace annals::mcp {
namespace {

constexpr std::size_t max_result_characters = 24'000;
constexpr std::size_t max_note_characters = 2000;
constexpr std::size_t line_characters = 200;

Json text_result(const std::string& text, bool is_error) {
  return {{"content", Json::array({{{"type", "text"}, {"text", text}}})}, {"isError", is_error}};
}

agent::Identity identity_of(json::Value parameters, api::Context server) {
  const json::Value meta = parameters["_meta"];
  const std::optional<agent::Identity> noted = agent::take_mcp_caller(
      server.store_folder(), meta["claudecode/toolUseId"].or_else(meta["callId"]).text(),
      hosts::digest_of(parameters["arguments"]), server.root());
  if (!meta["threadId"].is_text()) return noted.value_or(agent::Identity());
  return {std::string(meta["threadId"].text()),
          std::string(meta["sessionId"].or_else(meta["threadId"]).text())};
}

// Returns whether the caller is held to some projects.
bool check_access(const api::Caller& caller, const api::Arguments& server_arguments,
                  const api::Arguments& arguments, const RootsSource& roots) {
  api::Context server(caller, server_arguments);
  api::Context request(caller, arguments);
  const bool is_confined = !may_use_all(server, server_arguments);
  if (is_confined) require_access(server, request, arguments, roots);
  if (arguments.has("workspace") && !arguments.has("demo") && !is_folder(request.folder()))
    throw Error(ErrorCode::not_found, fmt::format("there is no folder {}", request.folder()),
                "leave out workspace");
  return is_confined;
}

// No tool takes --all-workspaces, and a hint must not send an agent to a shell for it.
std::string hint_line(const Error& error) {
  std::vector<std::string> steps;
  for (const std::string_view step : split(error.hint(), ';')) {
    if (!step.empty() && !contains(step, "--all-workspaces")) steps.emplace_back(step);
  }
  return steps.empty() ? "" : "\nhint: " + join(steps, ";");
}

}  // namespace

Json call_tool(json::Value parameters, const api::Arguments& server_arguments,
               const api::Caller& program, const RootsSource& roots, const Stop& stop) {
  const Environment& environment = program.environment;
  std::string warnings;
  try {
    const ToolRequest request =
        request_for(parameters["name"].text(), parameters["arguments"], server_arguments);
    api::Caller caller{
        .environment = environment,
        .stop = stop,
        .destination = redact::Destination::model,
        .is_command_line = false,
        .warn = [&](const std::string& message) { warnings += "warning: " + message + "\n"; },
        .network = program.network};
    caller.is_confined = check_access(caller, server_arguments, request.arguments, roots);
    if (request.operation->name.starts_with("task") || request.operation->name.starts_with("fact"))
      caller.identity = identity_of(parameters, api::Context(caller, server_arguments));
    if (request.operation->name == "task claim" && caller.identity.actor.empty() &&
        !request.arguments.has("actor") && environment.get("ANNALS_ACTOR").empty() &&
        agent::agent_session(environment).empty())
      caller.warn(
          "your host does not name your session, so you act as the user; where several agents "
          "share the board, pass actor");
    api::Context context(std::move(caller), request.arguments);
    api::Result result = api::perform(*request.operation, context, request.arguments);
    if (context.caller().is_confined) api::confine(result, context);
    const render::Style style{
        .columns = std::holds_alternative<board::View>(result) ? line_characters : 0};
    const render::Page page =
        render::page_for(result, style, redact::Destination::model, max_result_characters);
    return text_result(render::safe(page.result, max_result_characters + max_note_characters) +
                           render::safe(page.notes + warnings, max_note_characters),
                       api::exit_status_of(result) != 0);
  } catch (const Error& error) {
    const std::string hint = hint_line(error);
    return text_result(
        render::safe(fmt::format("error ({}): {}{}", name_of(error.code()), error.what(), hint),
                     max_note_characters),
        true);
  } catch (const std::exception& error) {
    return text_result(
        render::safe(fmt::format("error (internal): {}", error.what()), max_note_characters), true);
  }
}

}  // namespace annals::mcp
