#include "agent/identity.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace annals::agent {

bool is_run_by_agent(const Environment& environment) {
  constexpr std::array variables{"CLAUDECODE", "CODEX_SANDBOX", "GEMINI_CLI"};
  return !agent_session(environment).empty() ||
         std::ranges::any_of(variables,
                             [&](const char* name) { return !environment.get(name).empty(); });
}

std::string agent_session(const Environment& environment) {
  for (const char* name :
       {"CODEX_THREAD_ID", "CLAUDE_CODE_SESSION_ID", "GEMINI_SESSION_ID", "DSH_SESSION_ID"}) {
    if (!environment.get(name).empty()) return std::string(environment.get(name));
  }
  return {};
}

std::string system_user(const Environment& environment) {
  if (!environment.get("USER").empty()) return std::string(environment.get("USER"));
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> buffer{};
  getpwuid_r(geteuid(), &entry, buffer.data(), buffer.size(), &found);
  return found != nullptr ? found->pw_name : "user-" + std::to_string(geteuid());
}

}  // namespace annals::agent
