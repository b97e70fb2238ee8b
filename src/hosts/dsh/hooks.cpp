// What is particular to DeepSeek Harness's hooks.
#include "hosts/common/content.hpp"
#include "hosts/dsh/host.hpp"
#include "hosts/hook_payload.hpp"

namespace annals::hosts::dsh {
namespace {

void refine_payload(json::Value /*record*/, HookPayload& payload) {
  if (payload.call.tool_kind != ToolKind::shell) return;
  read_exit_marker(payload.result);
  payload.knows_outcome = true;
}

}  // namespace

constinit const HookProtocol hooks{
    .file = "annals-hooks.json",
    .events = "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop",
    .refine = refine_payload};

}  // namespace annals::hosts::dsh
