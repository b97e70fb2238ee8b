// How `setup` adds Annals to Claude Code.
#include <algorithm>

#include "hosts/claude/host.hpp"
#include "hosts/settings/hook_entries.hpp"
#include "hosts/settings/settings.hpp"

namespace annals::hosts::claude {
namespace {

void set_sandbox(Json& file, Planner& planner) {
  const Json::json_pointer list("/sandbox/filesystem/allowWrite");
  const bool is_listed = file.contains(list) && file[list].is_array() &&
                         std::ranges::count(file[list], Json(planner.request.store)) > 0;
  const Json::json_pointer is_on("/sandbox/enabled");
  planner.plan.could_open_sandbox = !is_listed && file.contains(is_on) && file[is_on] == true;
  if (!planner.request.removes && planner.request.opens_sandbox && !is_listed)
    file[list].push_back(planner.request.store);
  if (!planner.request.removes || !is_listed) return;
  std::erase(file[list].get_ref<Json::array_t&>(), Json(planner.request.store));
  for (Json::json_pointer at = list; !at.empty() && file[at].empty(); at = at.parent_pointer())
    file[at.parent_pointer()].erase(at.back());
}

void plan_settings(Planner& planner) {
  planner.add(edit_json(planner.hooks_file(), [&](Json& file) {
    if (!planner.request.removes || !own_commands(file, planner.host.name).empty())
      set_sandbox(file, planner);
    planner.set_own_hooks(file);
  }));
  // This file is in the home folder itself, unless the variable moves it too.
  const std::string folder = planner.request.environment.folder(claude::settings.variable, "");
  planner.plan_usual_server(real_path(folder) + "/.claude.json");
}

}  // namespace

constinit const Settings settings{.program = "claude",
                                  .variable = "CLAUDE_CONFIG_DIR",
                                  .under_home = ".claude",
                                  .plan = plan_settings};

}  // namespace annals::hosts::claude
