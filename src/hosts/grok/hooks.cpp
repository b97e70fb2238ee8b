// What is particular to Grok Build's hooks.
#include "hosts/grok/host.hpp"
#include "hosts/hook_payload.hpp"

namespace annals::hosts::grok {
namespace {

bool is_sender(json::Value record) {
  return record["hookEventName"].exists() && record["workspaceRoot"].exists();
}

void refine_payload(json::Value record, HookPayload& payload) {
  payload.is_sent_back =
      record["stopHookActive"].is_true() || record["reason"].text() == "shutdown";
  const json::Value result = record["toolResult"];
  std::string_view output = result["output_for_prompt"].text();
  if (output.empty()) {
    payload.knows_text = false;
    return;
  }
  // The log has the output without this line.
  if (output.starts_with("exit: "))
    output.remove_prefix(std::min(output.find('\n'), output.size() - 1) + 1);
  payload.result.text = output;
  payload.result.exit_code = result["exit_code"].integer();
  payload.knows_text = true;
}

}  // namespace

constinit const HookProtocol hooks{
    .file = "hooks/annals.json",
    .events = "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop",
    .passes_context_at_start = false,
    .passes_context_at_prompt = false,
    .is_sender = is_sender,
    .refine = refine_payload};

}  // namespace annals::hosts::grok
