// A stored session's title, worked out again from its events.
#pragma once

#include <string>

#include "history/store/sessions.hpp"
#include "redact/redactor.hpp"

namespace annals::history {

// Reads no further than it must. `redactor` has the session's rules, under which what a fork
// inherits may not have been stored.
[[nodiscard]] std::string derive_title(Store& store, const Session& session,
                                       const redact::Redactor& redactor);

}  // namespace annals::history
