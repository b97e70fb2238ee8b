// Stored sessions in Annals' own log format, for use outside this machine.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "history/store/sessions.hpp"

namespace annals::history {

// The user name in home paths is masked. A fork is written whole. Each line ends in a newline.
// Returns the number of events.
std::int64_t export_session(Store& store, SessionId id,
                            const std::function<void(const std::string&)>& write_line);

}  // namespace annals::history
