#include "hosts/settings/settings.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "hosts/hook_payload.hpp"
#include "hosts/settings/hook_entries.hpp"
#include "redact/redactor.hpp"

namespace annals::hosts {

void Planner::add(SettingsEdit edit) {
  // The lines that are shown may lie beside other servers' keys.
  for (std::string& change : edit.changes) redact::Redactor().apply(change);
  if (edit.before != edit.after) plan.edits.push_back(std::move(edit));
}

std::string Planner::hooks_file() const { return fmt::format("{}/{}", folder, host.hooks->file); }

Json Planner::usual_entry() const {
  return {{"command", server.program}, {"args", server.arguments}};
}

void Planner::set_own_hooks(Json& settings) const {
  std::string command = fmt::format("{} hook {}", shell_quoted(server.program), host.name);
  for (std::size_t at = 1; at < server.arguments.size(); ++at)
    command += " " + shell_quoted(server.arguments[at]);
  set_hooks(settings, {host.name, host.hooks->events, host.hooks->timeout},
            request.removes ? "" : command);
}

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

std::string Settings::folder(const Environment& environment) const {
  const std::string start = environment.folder(variable, under_home);
  return start.empty() ? "" : real_path(start) + std::string(below);
}

}  // namespace annals::hosts
