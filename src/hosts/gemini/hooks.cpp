// What is particular to Gemini CLI's hooks.
#include "hosts/gemini/host.hpp"
#include "hosts/gemini/text.hpp"
#include "hosts/hook_payload.hpp"

namespace annals::hosts::gemini {
namespace {

void refine_payload(json::Value /*record*/, HookPayload& payload) {
  if (payload.call.tool_kind == ToolKind::shell) read_shell_report(payload.result);
  payload.knows_outcome = true;
}

}  // namespace

constinit const HookProtocol hooks{
    .file = "settings.json",
    .events = "SessionStart BeforeAgent BeforeTool AfterTool AfterAgent",
    .timeout = 10'000,
    .denies_by_decision = true,
    .refine = refine_payload};

}  // namespace annals::hosts::gemini
