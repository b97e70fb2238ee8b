#include "hosts/settings/settings.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "hosts/hook_payload.hpp"
#include "hosts/settings/hook_entries.hpp"
#include "redact/redactor.hpp"

namespace annals::hosts {
namespace {

std::string hooks_path(const Host& host, const Environment& environment) {
  const std::string_view file = host.hooks->file;
  return file.starts_with('~') ? environment.expand_home(file)
                               : fmt::format("{}/{}", host.settings->folder(environment), file);
}

}  // namespace

void Planner::add(SettingsEdit edit) {
  // The lines that are shown may lie beside other servers' keys.
  for (std::string& change : edit.changes) redact::Redactor().apply(change);
  if (edit.before != edit.after) plan.edits.push_back(std::move(edit));
}

std::string Planner::hooks_file() const { return hooks_path(host, request.environment); }

Json Planner::usual_entry() const {
  return {{"command", server.program}, {"args", server.arguments}};
}

std::string Planner::hook_command() const {
  if (request.removes) return {};
  std::string command = fmt::format("{} hook {}", shell_quoted(server.program), host.name);
  for (std::size_t at = 1; at < server.arguments.size(); ++at)
    command += " " + shell_quoted(server.arguments[at]);
  if (host.hooks->failure_denies) command += never_failing;
  return command;
}

void Planner::set_own_hooks(Json& settings) const { set_hooks(settings, host, hook_command()); }

// What the user has added to the entry stays.
void Planner::set_server(Json& settings, const char* table, const Json& entry) const {
  if (!request.removes) {
    Json& own = settings[table]["annals"];
    for (const auto& member : entry.items()) {
      if (!own.contains(member.key()) || member.key() == "command" || member.key() == "args")
        own[member.key()] = member.value();
    }
  } else if (settings.contains(table) && settings[table].contains("annals")) {
    settings[table].erase("annals");
    if (settings[table].empty()) settings.erase(table);
  }
}

void Planner::plan_server(std::string_view file, const char* table, const Json& entry) {
  add(edit_json(fmt::format("{}/{}", folder, file),
                [&](Json& settings) { set_server(settings, table, entry); }));
}

void Planner::plan_usual_server(const std::string& path) {
  add(edit_json(path, [&](Json& settings) { set_server(settings, "mcpServers", usual_entry()); }));
}

void Planner::plan_hooks() {
  add(edit_json(hooks_file(), [&](Json& settings) { set_own_hooks(settings); }));
}

void plan_usual_settings(Planner& planner) {
  const std::string_view file = planner.host.settings->servers_file;
  const HookProtocol* hooks = planner.host.hooks;
  const bool is_one_file = hooks != nullptr && hooks->file == file;
  if (hooks != nullptr && !is_one_file) planner.plan_hooks();
  planner.add(edit_json(fmt::format("{}/{}", planner.folder, file), [&](Json& settings) {
    if (is_one_file) planner.set_own_hooks(settings);
    planner.set_server(settings, "mcpServers", planner.usual_entry());
  }));
}

Json read_hooks_file(const Host& host, const Environment& environment) {
  return host.settings->read_hooks(hooks_path(host, environment));
}

std::string Settings::folder(const Environment& environment) const {
  const std::string start = environment.folder(variable, under_home);
  return start.empty() ? "" : real_path(start) + std::string(below);
}

}  // namespace annals::hosts
