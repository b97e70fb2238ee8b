// What is particular to Codex's hooks.
#include "hosts/codex/calls.hpp"
#include "hosts/codex/host.hpp"
#include "hosts/codex/tool_text.hpp"
#include "hosts/hook_payload.hpp"

namespace annals::hosts::codex {
namespace {

void refine_payload(json::Value record, HookPayload& payload) {
  Event& call = payload.call;
  json::Parser parser;
  // The log has the patch itself as the input.
  if (const json::Value patch = decode_arguments(record["tool_input"], parser)["command"];
      call.tool_kind == ToolKind::patch && patch.is_text())
    call = tool_call(tools, call.tool, call.call_id, patch);
  if (payload.moment == Moment::after_tool && runs_process(call.tool))
    unwrap_process_output(payload.result, parser);
}

}  // namespace

constinit const HookProtocol hooks{
    .file = "hooks.json",
    .events = "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop",
    .names_caller = true,
    .refine = refine_payload,
    .exit_code_in_log = exit_code_of_open_call};

}  // namespace annals::hosts::codex
