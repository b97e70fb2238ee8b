// What is particular to Qwen Code's hooks.
#include "hosts/gemini/text.hpp"
#include "hosts/hook_payload.hpp"
#include "hosts/qwen/host.hpp"

namespace annals::hosts::qwen {
namespace {

void refine_payload(json::Value record, HookPayload& payload) {
  if (record["submitted_prompt"].is_text()) payload.prompt = record["submitted_prompt"].text();
  // It also submits an empty prompt with each round of results.
  if (payload.moment == Moment::prompt && payload.prompt.empty()) payload.moment = Moment::other;
  if (payload.call.tool_kind == ToolKind::shell) gemini::read_shell_report(payload.result);
  payload.knows_outcome = true;  // A failure is an event of its own.
}

}  // namespace

constinit const HookProtocol hooks{
    .file = "settings.json",
    .events = "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop",
    .timeout = 10'000,
    .refine = refine_payload};

}  // namespace annals::hosts::qwen
