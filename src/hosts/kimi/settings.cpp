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

// TOML allows no [[hooks]] table after `hooks = []`. A comment after the brackets stays.
std::string without_empty_hooks(std::string text, const std::string& path) {
  const toml::table file = parse_toml_settings(text, path);
  const toml::array* list = file["hooks"].as_array();
  if (list == nullptr || !list->empty()) return text;
  const std::size_t begin = offset_of(text, {.line = list->source().begin.line, .column = 1});
  const std::size_t list_end = offset_of(text, list->source().end);
  std::size_t end = std::min(text.find_first_not_of(" \t\r", list_end), text.size());
  if (end < text.size() && text[end] == '\n') ++end;
  text.erase(begin, end - begin);
  return text;
}

// The backup, if it differs from `text` only by the `hooks = []` that adding Annals took out.
std::string with_empty_hooks_restored(const std::string& text, const std::string& path) try {
  const std::string backup = begin_edit(backup_path(path)).before.value_or(text);
  return trim(without_empty_hooks(backup, path)) == trim(text) ? backup : text;
} catch (const Error&) {
  return text;
}

SettingsEdit edit_hooks(const Planner& planner) {
  SettingsEdit edit = begin_edit(planner.hooks_file());
  const std::string before = edit.before.value_or("");
  const std::string command = planner.hook_command();
  const toml::table file = parse_toml_settings(before, edit.path);
  std::vector<std::string_view> missing;
  if (!command.empty()) missing = split(hooks.events, ' ');

  std::string text = command.empty() ? before : without_empty_hooks(before, edit.path);
  describe_lines(edit, before, text);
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
  // This fails if the user's own hooks are a list in brackets, to which no table can be added.
  static_cast<void>(parse_toml_settings(text, edit.path));
  finish_toml_edit(edit, command.empty() ? with_empty_hooks_restored(text, edit.path) : text);
  return edit;
}

void plan_settings(Planner& planner) {
  planner.add(edit_hooks(planner));
  planner.plan_usual_server(planner.folder + "/mcp.json");
}

}  // namespace

constinit const Settings settings{.program = "kimi",
                                  .variable = "KIMI_CODE_HOME",
                                  .under_home = ".kimi-code",
                                  .reads_skills = true,
                                  .plan = plan_settings,
                                  .read_hooks = read_hooks};

}  // namespace annals::hosts::kimi
