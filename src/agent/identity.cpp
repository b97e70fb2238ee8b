#include "agent/identity.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "hosts/hosts.hpp"

namespace annals::agent {

bool is_run_by_agent(const Environment& environment) {
  constexpr std::array variables{"CLAUDECODE", "CODEX_SANDBOX", "GEMINI_CLI"};
  return !agent_session(environment).empty() ||
         std::ranges::any_of(variables,
                             [&](const char* name) { return !environment.get(name).empty(); });
}

std::string agent_session(const Environment& environment) {
  // An agent that another started inherits its variable. Claude Code most often starts the others,
  // and is first in the table, so the last wins.
  for (const hosts::Host& host : hosts::all() | std::views::reverse) {
    const std::string_view variable = host.session_variable;
    if (!variable.empty() && !environment.get(variable).empty())
      return std::string(environment.get(variable));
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
