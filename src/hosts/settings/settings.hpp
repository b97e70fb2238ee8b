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
  // The server as most hosts list it.
  [[nodiscard]] Json usual_entry() const;

  // These add Annals to `settings`, or take it out, as the request says.
  void set_own_hooks(Json& settings) const;
  void set_server(Json& settings, const char* table, const Json& entry) const;
  // For a file in `folder` that lists only servers.
  void plan_server(std::string_view file, const char* table, const Json& entry);
};

struct Settings {
  std::string_view program;     // On the PATH, if the host is installed.
  std::string_view variable;    // That moves the folder.
  std::string_view under_home;  // Where it is otherwise.
  std::string_view below;       // The rest of the folder's path, in either case.
  void (*plan)(Planner& planner) = nullptr;

  // Empty if there is no home.
  [[nodiscard]] std::string folder(const Environment& environment) const;
};

}  // namespace annals::hosts
