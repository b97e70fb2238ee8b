// What is particular to Copilot CLI's hooks. They are registered by Claude Code's names,
// as only then does a payload say which event it is.
#include <fmt/core.h>
#include <array>
#include <nlohmann/json.hpp>

#include "hosts/copilot/host.hpp"
#include "hosts/hook_reply.hpp"

namespace annals::hosts::copilot {
namespace {

// A payload has Claude Code's name for a tool, and the log Copilot's own.
std::string_view logged_name(std::string_view tool, json::Value arguments) {
  constexpr auto names = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"Bash", "bash"},
      {"Read", "view"},
      {"Write", "create"},
      {"Edit", "edit"},
      {"Grep", "grep"},
      {"Glob", "glob"},
      {"Agent", "task"},
      {"AskUserQuestion", "ask_user"},
  });
  if (tool == "Edit" && arguments.is_text()) return "apply_patch";
  for (const auto& [hooked, logged] : names) {
    if (tool == hooked) return logged;
  }
  return tool;
}

void refine_payload(json::Value record, HookPayload& payload) {
  if (payload.call.tool.empty()) return;
  const json::Value arguments = record["tool_input"];
  payload.call = tool_call(tools, logged_name(payload.call.tool, arguments), "", arguments);
  if (payload.moment != Moment::after_tool) return;
  if (!payload.result.failed)
    payload.result.text = record["tool_result"]["text_result_for_llm"].text();
  if (payload.call.tool_kind == ToolKind::shell) read_shell_report(payload.result);
  payload.knows_text = true;
  payload.knows_outcome = true;
}

std::string log_in(const std::string& folder, std::string_view session) {
  return fmt::format("{}/{}/events.jsonl", folder, session);
}

std::string write_reply(const HookReply& reply) {
  if (!reply.denies) return reply_line({{"additionalContext", reply.text}});
  if (reply.moment == Moment::stop) return usual_reply(reply);
  return reply_line({{"permissionDecision", "deny"}, {"permissionDecisionReason", reply.text}});
}

}  // namespace

constinit const HookProtocol hooks{
    .file = "hooks/annals.json",
    .events = "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop",
    .layout = HookLayout::flat,
    .failure_denies = true,
    .refine = refine_payload,
    .log_in = log_in,
    .reply = write_reply};

}  // namespace annals::hosts::copilot
