#include "hosts/settings/hook_entries.hpp"

#include <fmt/core.h>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "hosts/hook_payload.hpp"

namespace annals::hosts {
namespace {

bool is_own(const Json& hook, std::string_view host) {
  return hook.contains("command") && hook["command"].is_string() &&
         is_own_command(hook["command"].get_ref<const std::string&>(), host);
}

// At any depth.
void find_own_hooks(Json& value, std::string_view host, std::vector<Json*>& hooks) {
  if (is_own(value, host)) {
    hooks.push_back(&value);
  } else if (value.is_structured()) {
    for (Json& part : value) find_own_hooks(part, host, hooks);
  }
}

std::vector<Json*> own_hooks_in(Json& value, std::string_view host) {
  std::vector<Json*> hooks;
  find_own_hooks(value, host, hooks);
  return hooks;
}

// From a list of hooks, or of groups of them. Returns whether that emptied it.
bool remove_own_hooks(Json& list, std::string_view host) {
  if (!list.is_array() || list.empty()) return false;
  std::erase_if(list.get_ref<Json::array_t&>(), [&](Json& item) {
    return item.contains("hooks") ? remove_own_hooks(item["hooks"], host) : is_own(item, host);
  });
  return list.empty();
}

void remove_hooks(Json& settings, const Host& host) {
  if (own_commands(settings, host.name).empty()) return;
  Json& events = settings["hooks"];
  std::vector<std::string> emptied;
  for (const auto& event : events.items()) {
    if (remove_own_hooks(event.value(), host.name)) emptied.push_back(event.key());
  }
  for (const std::string& event : emptied) events.erase(event);
  if (events.empty()) settings.erase("hooks");
  if (host.hooks->layout == HookLayout::flat && settings.size() == 1) settings.erase("version");
}

}  // namespace

bool is_own_command(std::string_view command, std::string_view host) {
  static const Pattern own(
      R"(^(?:'(?:[^']|'\\'')*annals[^'/]*'|[^\s'";&|]*annals[^\s/'";&|]*) hook \w+(?: --store (?:'(?:[^']|'\\'')*'|[^\s'";&|]+))?(?: \|\| true)?$)");
  return contains(command, fmt::format(" hook {}", host)) && own.is_in(command);
}

void set_hooks(Json& settings, const Host& host, const std::string& command) {
  if (command.empty()) {
    remove_hooks(settings, host);
    return;
  }
  const bool is_flat = host.hooks->layout == HookLayout::flat;
  if (is_flat && !settings.contains("version")) settings["version"] = 1;
  const Json entry{{"type", "command"}, {"command", command}, {"timeout", host.hooks->timeout}};
  for (const std::string_view event : split(host.hooks->events, ' ')) {
    Json& list = settings["hooks"][std::string(event)];
    const std::vector<Json*> hooks = own_hooks_in(list, host.name);
    for (Json* hook : hooks) (*hook)["command"] = command;
    if (hooks.empty()) list.push_back(is_flat ? entry : Json{{"hooks", Json::array({entry})}});
  }
}

std::vector<std::string> own_commands(const Json& settings, std::string_view host) {
  Json table = settings.value("hooks", Json());
  std::vector<std::string> commands;
  for (const Json* hook : own_hooks_in(table, host)) {
    std::string command = (*hook)["command"];
    if (command.ends_with(never_failing)) command.resize(command.size() - never_failing.size());
    if (std::ranges::find(commands, command) == commands.end()) commands.push_back(command);
  }
  return commands;
}

}  // namespace annals::hosts
