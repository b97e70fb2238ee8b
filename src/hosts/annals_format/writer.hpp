// Writes Annals' own log format: a session's line, then a line for each of its events.
#pragma once

#include <string>

#include "events/event.hpp"

namespace annals::hosts {

// All text passes through it on its way out, apart from ids.
using TextFilter = std::string (*)(std::string_view text);

inline constexpr int annals_format_version = 1;

// Each ends in a newline. Fields that are not set are left out.
[[nodiscard]] std::string session_line(const SessionInfo& session, TextFilter filter);
[[nodiscard]] std::string event_line(const Event& event, TextFilter filter);

}  // namespace annals::hosts
