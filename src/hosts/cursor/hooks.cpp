// What is particular to Cursor's hooks, which its editor and its CLI share.
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/cursor/host.hpp"
#include "hosts/hook_reply.hpp"

namespace annals::hosts::cursor_cli {
namespace {

bool is_sender(json::Value record) { return record["cursor_version"].exists(); }

Moment moment_of(std::string_view event) {
  if (event == "sessionStart") return Moment::start;
  if (event == "beforeSubmitPrompt") return Moment::prompt;
  if (is_one_of(event, {"postToolUse", "postToolUseFailure"})) return Moment::after_tool;
  return event == "stop" ? Moment::stop : Moment::other;
}

void read_output(json::Value record, HookPayload& payload) {
  json::Parser parser;
  const json::Value output = decode_arguments(record["tool_output"], parser);
  Event& result = payload.result;
  result.text = record["error_message"].or_else(output["output"]).or_else(output).text();
  append_line(result.text, output["stdout"].text());
  append_line(result.text, output["stderr"].text());
  result.failed = payload.event == "postToolUseFailure";
  result.exit_code = output["exitCode"].integer();
}

void refine_payload(json::Value record, HookPayload& payload) {
  payload.session = record["conversation_id"].or_else(record["session_id"]).text();
  // The user's hooks run in Cursor's own folder.
  if (payload.cwd.empty()) payload.cwd = record["workspace_roots"].first_item().text();
  if (payload.moment == Moment::after_tool) read_output(record, payload);
  // An agent that the person has stopped counts as sent back, so that no hook restarts it.
  payload.is_sent_back =
      record["loop_count"].integer().value_or(0) > 0 || record["status"].text() == "aborted";
}

std::string write_reply(const HookReply& reply) {
  return reply_line({{reply.denies ? "followup_message" : "additional_context", reply.text}});
}

}  // namespace

constinit const HookProtocol hooks{
    .file = "hooks.json",
    // None before a call: Cursor may take a reply without a permission for a denial.
    .events = "sessionStart beforeSubmitPrompt postToolUse postToolUseFailure stop",
    .layout = HookLayout::flat,
    .passes_context_at_prompt = false,
    .is_sender = is_sender,
    .moment_of = moment_of,
    .refine = refine_payload,
    .reply = write_reply};

}  // namespace annals::hosts::cursor_cli
