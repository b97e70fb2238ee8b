// How `setup` adds Annals to Kimi Code.
#include "hosts/settings/settings.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "hosts/hook_payload.hpp"
#include "hosts/kimi/host.hpp"
#include "hosts/settings/hook_entries.hpp"
#include "hosts/settings/toml_file.hpp"

namespace annals::hosts::kimi {
namespace {

std::string command_of(const toml::table& hook) { return hook["command"].value_or(std::string()); }

std::vector<const toml::table*> hooks_in(const toml::table& settings) {
  std::vector<const toml::table*> tables;
  if (const toml::array* list = settings["hooks"].as_array()) {
    for (const toml::node& hook : *list) {
      if (hook.is_table()) tables.push_back(hook.as_table());
    }
  }
  return tables;
}

Json read_hooks(const std::string& path) {
  const toml::table file = parse_toml_settings(begin_edit(path).before.value_or(""), path);
  Json list = Json::array();
  for (const toml::table* hook : hooks_in(file)) list.push_back({{"command", command_of(*hook)}});
  return {{"hooks", list}};
}

SettingsEdit edit_hooks(const Planner& planner) {
  SettingsEdit edit = begin_edit(planner.hooks_file());
  const std::string before = edit.before.value_or("");
  const std::string command = planner.hook_command();
  const toml::table file = parse_toml_settings(before, edit.path);
  std::vector<std::string_view> missing;
  if (!command.empty()) missing = split(hooks.events, ' ');

  std::string text = before;
  std::vector<const toml::table*> listed = hooks_in(file);
  std::ranges::reverse(listed);  // So that a cut does not move the lines of the next.
  for (const toml::table* hook : listed) {
    if (!is_own_command(command_of(*hook), planner.host.name)) continue;
    if (command_of(*hook) == command) {
      std::erase(missing, (*hook)["event"].value_or(std::string_view()));
      continue;
    }
    if (hook->is_inline()) throw unusable(edit.path, "its hooks must be written as [[hooks]]");
    cut_toml_table(text, *hook);
    edit.changes.push_back(
        fmt::format("- hooks.{}: {}", (*hook)["event"].value_or(""), command_of(*hook)));
  }
  for (const std::string_view event : missing) {
    append_block(text, fmt::format("[[hooks]]\nevent = \"{}\"\ncommand = {}\ntimeout = {}\n", event,
                                   Json(command).dump(), hooks.timeout));
    edit.changes.push_back(fmt::format("+ hooks.{}: {}", event, command));
  }
  if (text == before) return edit;
  // This fails if the hooks were a list in brackets, to which no table can be added.
  static_cast<void>(parse_toml_settings(text, edit.path));
  finish_toml_edit(edit, text);
  return edit;
}

void plan_settings(Planner& planner) {
  planner.add(edit_hooks(planner));
  planner.plan_server("mcp.json", "mcpServers", planner.usual_entry());
}

}  // namespace

constinit const Settings settings{.program = "kimi",
                                  .variable = "KIMI_CODE_HOME",
                                  .under_home = ".kimi-code",
                                  .reads_skills = true,
                                  .plan = plan_settings,
                                  .read_hooks = read_hooks};

}  // namespace annals::hosts::kimi
