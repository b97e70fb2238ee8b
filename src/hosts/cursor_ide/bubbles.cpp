#include "hosts/cursor_ide/bubbles.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "events/arguments.hpp"
#include "hosts/common/content.hpp"
#include "hosts/cursor_ide/host.hpp"

namespace annals::hosts::cursor_ide {
namespace {

// The model's arguments are in `rawArgs`. Newer versions keep only their own form, in `params`.
Event call_of(std::string_view call_id, json::Value tool) {
  json::Parser raw_parser;
  json::Parser own_parser;
  const json::Value raw = decode_arguments(tool["rawArgs"], raw_parser);
  const json::Value own = decode_arguments(tool["params"], own_parser);
  const bool has_raw =
      raw.is_object() ? raw.members().begin() != raw.members().end() : !raw.text().empty();
  Event call = tool_call(tools, tool["name"].text(), call_id, has_raw ? raw : own);
  const std::string path(own["relativeWorkspacePath"].or_else(own["targetFile"]).text());
  if (call.tool_kind == ToolKind::shell && call.command.empty())
    call.command = own["command"].text();
  if (call.tool_kind == ToolKind::read && call.files_read.empty() && !path.empty())
    call.files_read = {path};
  if (call.tool_kind == ToolKind::edit || call.tool_kind == ToolKind::write) {
    if (call.files_edited.empty() && !path.empty()) call.files_edited = {path};
    // These give the new text alone, and another model fits it in.
    const ArgumentView sketch = ArgumentView(call).first_of({"code_edit", "streamingContent"});
    if (call.edits.empty() && sketch.exists() && !call.files_edited.empty())
      call.edits.push_back({.path = call.files_edited.front(), .after = sketch.range()});
  }
  return call;
}

Event result_of(std::string_view call_id, json::Value tool) {
  json::Parser parser;
  json::Parser error_parser;
  const json::Value outcome = decode_arguments(tool["result"], parser);
  const json::Value error = decode_arguments(tool["error"], error_parser);
  Event result{
      .kind = EventKind::tool_result,
      .text = text_of(outcome["output"].or_else(outcome["contents"]).or_else(tool["result"])),
      .call_id = std::string(call_id),
      .failed = is_one_of(tool["status"].text(), {"error", "cancelled"}) ||
                tool["additionalData"]["status"].text() == "error"};
  append_line(result.text, error["clientVisibleErrorMessage"].or_else(error).text());
  if (outcome["rejected"].is_true() || tool["userDecision"].text() == "rejected") {
    result.text = "The user rejected this call";
    result.failed = true;
  }
  set_exit_code(result, outcome["exitCodeV2"].or_else(outcome["exitCode"]).integer());
  result.subagent = tool["additionalData"]["subagentComposerId"].or_else(outcome["agentId"]).text();
  return result;
}

void read_tool(Hash identity, json::Value tool, Transcript& transcript) {
  const std::string_view stated = tool["toolCallId"].text();
  const std::string call_id = stated.empty() ? fmt::format("{:x}", identity) : std::string(stated);
  Event call = call_of(call_id, tool);
  const bool is_todo = call.tool_kind == ToolKind::todo;
  transcript.add_revisable(identity, std::move(call));
  if (is_todo) {
    json::Parser parser;
    const json::Value todos = decode_arguments(tool["result"], parser)["finalTodos"];
    transcript.add_revisable(identity,
                             {.kind = EventKind::todo, .text = todo_list(todos, "content")});
  }
  if (tool["result"].exists() ||
      is_one_of(tool["status"].text(), {"completed", "error", "cancelled"}))
    transcript.add_revisable(identity, result_of(call_id, tool));
}

}  // namespace

void read_bubble(Hash identity, json::Value bubble, json::Value tool, std::string_view model,
                 Transcript& transcript) {
  // Some versions count these from the editor's start.
  const Time time = time_of(bubble["createdAt"].or_else(bubble["timingInfo"]["clientRpcSendTime"]));
  if (time >= start_of_2000) transcript.set_time(time);
  const auto add = [&](EventKind kind, json::Value text) {
    transcript.add_revisable(identity, {.kind = kind, .text = std::string(text.text())});
  };
  constexpr std::int64_t persons_bubble = 1;
  if (bubble["type"].integer() == persons_bubble) {
    add(bubble["isSimulatedMsg"].is_true() ? EventKind::notice : EventKind::prompt, bubble["text"]);
  } else {
    add(EventKind::reasoning, bubble["thinking"]["text"]);
    add(EventKind::reply, bubble["text"]);
  }
  if (tool["name"].is_text()) read_tool(identity, tool, transcript);
  const Tokens tokens{.input = token_count(bubble["tokenCount"]["inputTokens"]),
                      .output = token_count(bubble["tokenCount"]["outputTokens"])};
  if (tokens.total() > 0) transcript.add_model_call(identity, model, tokens);
}

}  // namespace annals::hosts::cursor_ide
