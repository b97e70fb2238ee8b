// Adds Annals to agents' own settings, takes it out again, and checks what is registered.
#pragma once

#include <string>
#include <vector>

#include "hosts/settings/plan.hpp"

namespace annals::setup {

// For one host, or with no name for all that are installed. Writes nothing. Throws `bad_input`
// for a file that it cannot parse, or could not write back whole.
[[nodiscard]] std::vector<hosts::HostPlan> plan(const std::string& host,
                                                const hosts::SetupRequest& request);

// A link on the PATH to `program`, which outlasts an upgrade; else `program`.
[[nodiscard]] std::string lasting_path(const std::string& program, const Environment& environment);

// Whether a host's plugin started this process, which it says in ANNALS_PLUGIN, though `setup` has
// added Annals to that host too. The plugin then gives way, so that nothing is said twice.
[[nodiscard]] bool is_redundant_plugin(const Environment& environment);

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
