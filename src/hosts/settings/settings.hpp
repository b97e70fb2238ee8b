// Where a host keeps its settings, and how Annals is added to them.
#pragma once

#include "hosts/host.hpp"
#include "hosts/settings/files.hpp"

namespace annals::hosts {

// One host's plan, in the making.
struct Planner {
  const Host& host;
  const SetupRequest& request;
  std::string folder;  // Of its settings.
  McpServer server;
  HostPlan plan;

  // An edit that changes nothing is left out.
  void add(SettingsEdit edit);
  [[nodiscard]] std::string hooks_file() const;
  // Empty when Annals is being taken out.
  [[nodiscard]] std::string hook_command() const;
  // The server as most hosts list it.
  [[nodiscard]] Json usual_entry() const;

  // These add Annals to `settings`, or take it out, as the request says.
  void set_own_hooks(Json& settings) const;
  void set_server(Json& settings, const char* table, const Json& entry) const;
  // For a file in `folder` that lists only servers.
  void plan_server(std::string_view file, const char* table, const Json& entry);
  // The usual entry, under "mcpServers" in the file at `path`.
  void plan_usual_server(const std::string& path);
  // For a JSON file that lists only hooks.
  void plan_hooks();
};

// The server in `servers_file`, and the hooks, if the host has any, in their JSON file.
void plan_usual_settings(Planner& planner);
// Throws `bad_input` if it cannot be parsed.
[[nodiscard]] Json read_hooks_file(const Host& host, const Environment& environment);

struct Settings {
  std::string_view program;       // On the PATH, if the host is installed.
  std::string_view variable;      // That moves the folder.
  std::string_view under_home;    // Where it is otherwise.
  std::string_view below;         // The rest of the folder's path, in either case.
  std::string_view servers_file;  // For plan_usual_settings().
  bool reads_skills = false;      // From skills/ in the folder.
  void (*plan)(Planner& planner) = plan_usual_settings;
  Json (*read_hooks)(const std::string& path) = read_json;

  // Empty if there is no home.
  [[nodiscard]] std::string folder(const Environment& environment) const;
};

}  // namespace annals::hosts
