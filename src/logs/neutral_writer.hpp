// Writes Annals' own log format: a session's line, then a line for each of its events.
#pragma once

#include <string>

#include "logs/event.hpp"

namespace annals::logs {

inline constexpr int neutral_format_version = 1;

// Each ends in a newline. Fields that are not set are left out.
[[nodiscard]] std::string neutral_session_line(const SessionInfo& session);
[[nodiscard]] std::string neutral_event_line(const Event& event);

}  // namespace annals::logs
