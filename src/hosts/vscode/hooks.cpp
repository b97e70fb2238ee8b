// What is particular to VS Code's hooks.
#include "base/text.hpp"
#include "hosts/hook_payload.hpp"
#include "hosts/vscode/host.hpp"

namespace annals::hosts::vscode {
namespace {

bool is_sender(json::Value record) {
  return contains(to_lower(record["transcript_path"].text()), "/github.copilot-chat/transcripts/");
}

// That transcript is not the log that Annals reads, and has another format.
void refine_payload(json::Value /*record*/, HookPayload& payload) { payload.log.clear(); }

}  // namespace

constinit const HookProtocol hooks{
    // It has no folder of its own for them, so Copilot CLI runs these too.
    .file = "~/.copilot/hooks/annals-vscode.json",
    .events = "SessionStart UserPromptSubmit PreToolUse Stop",
    .layout = HookLayout::flat,
    .failure_denies = true,
    .passes_context_at_prompt = false,
    .passes_context_before_tool = true,
    .is_sender = is_sender,
    .refine = refine_payload};

}  // namespace annals::hosts::vscode
