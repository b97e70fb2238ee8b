// Calls that have only their text: those that formats 1 and 2 stored and whose logs are gone.
#pragma once

#include <string_view>

#include "events/event.hpp"

namespace annals::hosts {

// Gives such a call its tool's kind, and its edits where the text leaves no doubt about them. Its
// arguments stay unknown. Any other event is left as it is.
void recover_structure(std::string_view host, Event& event);

}  // namespace annals::hosts
