// What is particular to Kimi Code's hooks.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "hosts/hook_reply.hpp"
#include "hosts/kimi/host.hpp"

namespace annals::hosts::kimi {
namespace {

// Each project has a folder of sessions.
std::string log_in(const std::string& folder, std::string_view session) {
  std::string log;
  list_folder(folder, [&](const FolderEntry& project) {
    std::string path =
        fmt::format("{}/{}/{}/agents/main/wire.jsonl", folder, project.name, session);
    if (log.empty() && exists(path)) log = std::move(path);
  });
  return log;
}

std::string write_reply(const HookReply& reply) {
  if (!reply.denies) return reply_line({{"message", reply.text}});
  // A stop is denied in the same form as a call.
  HookReply denial = reply;
  denial.moment = Moment::before_tool;
  return usual_reply(denial);
}

}  // namespace

constinit const HookProtocol hooks{.file = "config.toml",
                                   // None after a call: its reply would be dropped.
                                   .events = "SessionStart UserPromptSubmit PreToolUse Stop",
                                   .passes_context_at_start = false,
                                   .log_in = log_in,
                                   .reply = write_reply};

}  // namespace annals::hosts::kimi
