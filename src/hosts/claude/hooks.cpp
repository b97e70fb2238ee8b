// What is particular to Claude Code's hooks.
#include <fmt/core.h>

#include "hosts/claude/host.hpp"
#include "hosts/hook_payload.hpp"

namespace annals::hosts::claude {
namespace {

// Inside a subagent, the payload names the parent's log.
std::string log_of_subagent(std::string_view log, std::string_view agent) {
  constexpr std::string_view extension = ".jsonl";
  const std::string name = fmt::format("agent-{}{}", agent, extension);
  if (file_name(log) == name || !log.ends_with(extension)) return std::string(log);
  log.remove_suffix(extension.size());
  const std::string folder = fmt::format("{}/subagents", log);
  std::string path = fmt::format("{}/{}", folder, name);
  if (exists(path) || !is_folder(folder + "/workflows")) return path;
  // A workflow keeps its subagents in a folder of its own, which the payload does not name.
  list_folder(folder + "/workflows", [&](const FolderEntry& workflow) {
    std::string candidate = fmt::format("{}/workflows/{}/{}", folder, workflow.name, name);
    if (exists(candidate)) path = std::move(candidate);
  });
  return path;
}

void refine_payload(json::Value /*record*/, HookPayload& payload) {
  if (!payload.subagent.empty()) payload.log = log_of_subagent(payload.log, payload.subagent);
  payload.knows_outcome = true;  // A failure is an event of its own.
}

}  // namespace

constinit const HookProtocol hooks{
    .file = "settings.json",
    .events =
        "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure SubagentStart "
        "SubagentStop Stop",
    .passes_context_before_tool = true,
    .refine = refine_payload};

}  // namespace annals::hosts::claude
