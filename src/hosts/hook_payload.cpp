#include "hosts/hook_payload.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hosts/codex/calls.hpp"
#include "hosts/codex/tool_text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"
#include "hosts/gemini/text.hpp"

namespace annals::hosts {
namespace {

Moment moment_of(std::string_view event) {
  if (is_one_of(event, {"SessionStart", "SubagentStart"})) return Moment::start;
  if (is_one_of(event, {"UserPromptSubmit", "BeforeAgent"})) return Moment::prompt;
  if (is_one_of(event, {"PreToolUse", "BeforeTool"})) return Moment::before_tool;
  if (is_one_of(event, {"PostToolUse", "PostToolUseFailure", "AfterTool"}))
    return Moment::after_tool;
  return is_one_of(event, {"Stop", "SubagentStop", "AfterAgent", "SessionEnd"}) ? Moment::stop
                                                                                : Moment::other;
}

// Claude Code names the parent's log inside a subagent.
std::string log_of_subagent(std::string_view log, std::string_view agent) {
  constexpr std::string_view extension = ".jsonl";
  const std::string name = fmt::format("agent-{}{}", agent, extension);
  if (file_name(log) == name || !log.ends_with(extension)) return std::string(log);
  log.remove_suffix(extension.size());
  return fmt::format("{}/subagents/{}", log, name);
}

void read_response(std::string_view host, json::Value record, HookPayload& payload) {
  const json::Value response = record["tool_response"];
  const json::Value content = response["llmContent"]
                                  .or_else(response["content"])
                                  .or_else(response["output"])
                                  .or_else(response);
  const bool is_shell = is_shell_tool(payload.call.tool);
  Event& result = payload.result;
  result = {.kind = EventKind::tool_result,
            .text = text_of(record["error"].or_else(content["text"]).or_else(content)),
            .failed = payload.event == "PostToolUseFailure" || response["error"].exists() ||
                      response["isError"].or_else(response["is_error"]).is_true()};
  append_line(result.text, response["stdout"].text());
  append_line(result.text, response["stderr"].text());
  payload.knows_text = !result.text.empty() || content.is_text();

  if (host == "gemini" && is_shell) gemini::read_shell_report(result);
  if (host == "dsh" && is_shell) read_exit_marker(result);
  if (host == "codex" && codex::runs_process(payload.call.tool)) {
    json::Parser parser;
    codex::unwrap_process_output(result, parser);
  }
  set_exit_code(result, result.exit_code ? result.exit_code : response["exit_code"].integer());
  const bool tells_failures = host == "claude" || host == "gemini" || (host == "dsh" && is_shell);
  payload.knows_outcome = tells_failures || result.failed || result.exit_code;
}

}  // namespace

Hash digest_of(json::Value value) {
  if (!value.is_object()) return hash_text(value.to_json());
  Hash sum = 0;
  for (const json::Member member : value.members())
    sum += hash_text(member.name, digest_of(member.value));
  return sum;
}

HookPayload read_hook_payload(std::string_view host, std::string_view bytes) {
  json::Parser parser;
  const json::Value record = parser.parse(without_bom(bytes)).root;
  if (!record["hook_event_name"].is_text())
    throw Error(ErrorCode::bad_input, "the input is not a JSON object with a hook_event_name");
  HookPayload payload{.event = std::string(record["hook_event_name"].text()),
                      .source = std::string(record["source"].text()),
                      .is_sent_back = record["stop_hook_active"].is_true(),
                      .session = std::string(record["session_id"].text()),
                      .subagent = std::string(record["agent_id"].text()),
                      .log = std::string(record["transcript_path"].text()),
                      .cwd = std::string(record["cwd"].text())};
  payload.moment = moment_of(payload.event);
  if (payload.moment != Moment::other && payload.session.empty())
    throw Error(ErrorCode::bad_input, "the input has no session_id");
  if (host == "claude" && !payload.subagent.empty())
    payload.log = log_of_subagent(payload.log, payload.subagent);
  if (payload.moment != Moment::before_tool && payload.moment != Moment::after_tool) return payload;

  json::Parser arguments_parser;
  const json::Value arguments = decode_arguments(record["tool_input"], arguments_parser);
  payload.call = tool_call(record["tool_name"].text(), record["tool_use_id"].text(), arguments);
  payload.arguments = digest_of(arguments);
  // The log has the patch itself as the input.
  if (payload.call.tool == "apply_patch" && arguments["command"].is_text())
    payload.call.text = tool_call("apply_patch", "", arguments["command"]).text;
  if (payload.moment == Moment::after_tool) read_response(host, record, payload);
  return payload;
}

void complete_from_log(HookPayload& payload, const Cursor& cursor) {
  if (payload.knows_outcome) return;
  set_exit_code(payload.result, codex::exit_code_of_open_call(cursor, payload.call.call_id));
  payload.knows_outcome = payload.result.exit_code.has_value();
}

}  // namespace annals::hosts
