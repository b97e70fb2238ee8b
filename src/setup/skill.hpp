// The skill that tells an agent when to use Annals.
#pragma once

#include <span>

#include "base/embedded.hpp"
#include "hosts/settings/settings.hpp"

namespace annals::setup {

// Generated from the plugin's skills/, so that there is one text.
[[nodiscard]] std::span<const EmbeddedFile> skill_files();

// Adds it to the host's skills, or takes it out. A skill of that name that the user wrote stays.
void plan_skill(hosts::Planner& planner);

}  // namespace annals::setup
