// OpenClaw's entries, which are the same in its database and its older files. They began as pi's,
// but say who sent a message, and give a tool's outcome in `details`.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "hosts/common/transcript.hpp"

namespace annals::hosts::openclaw {

// Gives the id of the session that has a key, or nothing.
using SessionFinder = std::function<std::string(std::string_view key)>;

// The transcript's line must be the entry's place in its session. `places` holds those of the
// entries before it.
void read_entry(json::Value entry, RecentKeys& places, const SessionFinder& find_session,
                Transcript& transcript);

}  // namespace annals::hosts::openclaw
