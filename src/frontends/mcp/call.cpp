#include "frontends/mcp/call.hpp"

#include <fmt/core.h>

#include "agent/identity.hpp"
#include "base/text.hpp"

namespace annals::mcp {
namespace {

constexpr std::size_t max_result_characters = 24'000;
constexpr std::size_t max_note_characters = 2000;

Json text_result(const std::string& text, bool is_error) {
  return {{"content", Json::array({{{"type", "text"}, {"text", text}}})}, {"isError", is_error}};
}

agent::Identity identity_of(json::Value parameters, ops::Caller server) {
  const json::Value meta = parameters["_meta"];
  const std::optional<agent::Identity> noted = agent::take_mcp_caller(
      server.store_folder(), meta["claudecode/toolUseId"].or_else(meta["callId"]).text(),
      hosts::digest_of(parameters["arguments"]), server.root());
  if (!meta["threadId"].is_text()) return noted.value_or(agent::Identity());
  return {std::string(meta["threadId"].text()),
          std::string(meta["sessionId"].or_else(meta["threadId"]).text())};
}

// Returns whether the caller is held to some projects.
bool check_access(const ops::Client& client, const ops::CommonArguments& server_options,
                  const ops::RawArguments& arguments, const RootsSource& roots) {
  ops::Caller server(client, server_options);
  ops::Caller request(client, ops::common_arguments_in(arguments));
  const bool is_confined = !may_use_all(server);
  if (is_confined) require_access(server, request, arguments, roots);
  if (request.options().workspace && !request.options().demo && !is_folder(request.folder()))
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

Json call_tool(json::Value parameters, const ops::RawArguments& server_arguments,
               const ops::Client& program, const RootsSource& roots, const Stop& stop) {
  const Environment& environment = program.environment;
  std::string warnings;
  try {
    const ToolRequest request =
        request_for(parameters["name"].text(), parameters["arguments"], server_arguments);
    const ops::CommonArguments server_options = ops::common_arguments_in(server_arguments);
    const ops::CommonArguments options = ops::common_arguments_in(request.arguments);
    ops::Client client{
        .environment = environment,
        .stop = stop,
        .destination = redact::Destination::model,
        .is_command_line = false,
        .warn = [&](const std::string& message) { warnings += "warning: " + message + "\n"; },
        .network = program.network};
    client.is_confined = check_access(client, server_options, request.arguments, roots);
    if (!request.tool->only_reads || request.tool->needs_caller)
      client.identity = identity_of(parameters, ops::Caller(client, server_options));
    if (request.operation->name == "task claim" && client.identity.actor.empty() &&
        !options.actor && environment.get("ANNALS_ACTOR").empty() &&
        agent::agent_session(environment).empty())
      client.warn(
          "your host does not name your session, so you act as the user; where several agents "
          "share the board, pass actor");
    ops::Context context(std::move(client), options);
    const ops::Result result = ops::perform(*request.operation, context, request.arguments);
    const ops::TextOutput output = result.text({.columns = request.tool->columns},
                                               redact::Destination::model, max_result_characters);
    return text_result(ops::safe(output.result, max_result_characters + max_note_characters) +
                           ops::safe(output.notes + warnings, max_note_characters),
                       result.exit_status() != 0);
  } catch (const Error& error) {
    const std::string hint = hint_line(error);
    return text_result(
        ops::safe(fmt::format("error ({}): {}{}", name_of(error.code()), error.what(), hint),
                  max_note_characters),
        true);
  } catch (const std::exception& error) {
    return text_result(
        ops::safe(fmt::format("error (internal): {}", error.what()), max_note_characters), true);
  }
}

}  // namespace annals::mcp
