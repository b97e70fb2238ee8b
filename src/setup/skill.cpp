#include "setup/skill.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace annals::setup {

void plan_skill(hosts::Planner& planner) {
  constexpr std::string_view own_mark = "`annals setup` replaces this file";
  const bool removes = planner.request.removes;
  for (const auto& [name, content] : skill_files()) {
    hosts::SettingsEdit edit = hosts::begin_edit(fmt::format("{}/skills/{}", planner.folder, name));
    if (edit.before && !contains(*edit.before, own_mark)) continue;
    edit.after = removes ? std::nullopt : std::optional<std::string>(content);
    edit.changes = {fmt::format("{} a skill that says when to use Annals", removes ? '-' : '+')};
    planner.add(std::move(edit));
  }
}

}  // namespace annals::setup
