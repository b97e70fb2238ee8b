// What is particular to Gemini CLI's hooks.
#include <nlohmann/json.hpp>

#include "hosts/gemini/host.hpp"
#include "hosts/gemini/text.hpp"
#include "hosts/hook_reply.hpp"

namespace annals::hosts::gemini {
namespace {

void refine_payload(json::Value /*record*/, HookPayload& payload) {
  if (payload.call.tool_kind == ToolKind::shell) read_shell_report(payload.result);
  payload.knows_outcome = true;
}

std::string write_reply(const HookReply& reply) {
  if (!reply.denies) return usual_reply(reply);
  return reply_line({{"decision", "deny"}, {"reason", reply.text}});
}

}  // namespace

constinit const HookProtocol hooks{
    .file = "settings.json",
    .events = "SessionStart BeforeAgent BeforeTool AfterTool AfterAgent",
    .timeout = 10'000,
    .refine = refine_payload,
    .reply = write_reply};

}  // namespace annals::hosts::gemini
