#include "hosts/settings/hook_entries.hpp"

#include <fmt/core.h>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace annals::hosts {
namespace {

// A command that does anything more is the user's.
bool is_own(const Json& hook, std::string_view host) {
  static const Pattern own(
      R"(^(?:'(?:[^']|'\\'')*annals[^'/]*'|[^\s'";&|]*annals[^\s/'";&|]*) hook \w+(?: --store (?:'(?:[^']|'\\'')*'|[^\s'";&|]+))?$)");
  if (!hook.contains("command") || !hook["command"].is_string()) return false;
  const auto& command = hook["command"].get_ref<const std::string&>();
  return contains(command, fmt::format(" hook {}", host)) && own.find(command).has_value();
}

std::vector<Json*> own_hooks_in(Json& groups, std::string_view host) {
  std::vector<Json*> hooks;
  for (Json& group : groups) {
    if (!group.contains("hooks") || !group["hooks"].is_array()) continue;
    for (Json& hook : group["hooks"]) {
      if (is_own(hook, host)) hooks.push_back(&hook);
    }
  }
  return hooks;
}

void remove_hooks(Json& events, std::string_view host) {
  std::vector<std::string> emptied;
  for (const auto& event : events.items()) {
    Json& groups = event.value();
    if (!groups.is_array() || own_hooks_in(groups, host).empty()) continue;
    std::erase_if(groups.get_ref<Json::array_t&>(), [&](Json& group) {
      if (!group.contains("hooks") || !group["hooks"].is_array()) return false;
      auto& hooks = group["hooks"].get_ref<Json::array_t&>();
      return std::erase_if(hooks, [&](const Json& hook) { return is_own(hook, host); }) > 0 &&
             hooks.empty();
    });
    if (groups.empty()) emptied.push_back(event.key());
  }
  for (const std::string& event : emptied) events.erase(event);
}

}  // namespace

void set_hooks(Json& settings, const HookTable& table, const std::string& command) {
  if (command.empty()) {
    if (own_commands(settings, table.host).empty()) return;
    remove_hooks(settings["hooks"], table.host);
    if (settings["hooks"].empty()) settings.erase("hooks");
    return;
  }
  for (const std::string_view event : split(table.events, ' ')) {
    Json& groups = settings["hooks"][std::string(event)];
    const std::vector<Json*> hooks = own_hooks_in(groups, table.host);
    for (Json* hook : hooks) (*hook)["command"] = command;
    if (hooks.empty())
      groups.push_back(Json{{"hooks", Json::array({{{"type", "command"},
                                                    {"command", command},
                                                    {"timeout", table.timeout}}})}});
  }
}

std::vector<std::string> own_commands(Json settings, std::string_view host) {
  std::vector<std::string> commands;
  for (Json& groups : settings["hooks"]) {
    for (const Json* hook : own_hooks_in(groups, host)) {
      const std::string command = (*hook)["command"];
      if (std::ranges::find(commands, command) == commands.end()) commands.push_back(command);
    }
  }
  return commands;
}

}  // namespace annals::hosts
