// Adds Annals to agents' own settings, takes it out again, and checks what is registered.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/os/environment.hpp"

namespace annals::setup {

struct SetupRequest {
  Environment environment;
  std::string program;
  std::string store;
  bool removes = false;
  bool opens_sandbox = false;
};

struct Edit {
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
  std::vector<Edit> edits;  // None if all is as wished.
  std::vector<std::string> notes;
  bool could_open_sandbox = false;
};

// For one host, or with no name for all that are installed. Writes nothing. Throws `bad_input`
// for a file that it cannot parse, or could not write back whole.
[[nodiscard]] std::vector<HostPlan> plan(const std::string& host, const SetupRequest& request);
// Each file atomically, after a backup. Throws `conflict` if one has changed since the plan.
void carry_out(std::vector<HostPlan>& plans);

// A link on the PATH to `program`, which outlasts an upgrade; else `program`.
[[nodiscard]] std::string lasting_path(const std::string& program, const Environment& environment);

// A hook answers this event with an empty object, and does nothing else.
inline constexpr std::string_view check_event = "AnnalsCheck";

struct HookCheck {
  std::string host;
  std::string command;
  std::string fault;  // Empty if it runs.
};

// Runs Annals' hooks in the user's own settings; never another's, or a repository's.
[[nodiscard]] std::vector<HookCheck> check_hooks(const Environment& environment);

}  // namespace annals::setup
