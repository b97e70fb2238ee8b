// The changes to a host's settings that add Annals or take it out, before they are made.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/os/environment.hpp"

namespace annals::hosts {

struct SetupRequest {
  Environment environment;
  std::string program;
  std::string store;
  bool removes = false;
  bool opens_sandbox = false;
};

struct SettingsEdit {
  std::string path;
  std::optional<std::string> before;  // Nothing: there is no such file.
  std::optional<std::string> after;
  std::vector<std::string> changes;  // Each starts with + or -.
  std::string backup;                // Once it is made.

  [[nodiscard]] std::string description() const;
};

struct HostPlan {
  std::string host;
  std::string title;
  std::vector<SettingsEdit> edits;  // None if all is as wished.
  std::vector<std::string> notes;
  std::string fault;  // Why its settings cannot be changed. The other hosts' still are.
  bool could_open_sandbox = false;
};

// Each file atomically, after a backup. Throws `conflict` if one has changed since the plan.
void carry_out(std::vector<HostPlan>& plans);

}  // namespace annals::hosts
