// Names a session whose host gives it no title. A title starts empty and improves as events come,
// so a log that is read in pieces gets the same one as a log that is read whole.
#pragma once

#include <string>
#include <string_view>

#include "events/event.hpp"

namespace annals {

// Replaces `title` if the event, which must be redacted, names the session better.
void improve_title(std::string& title, const Event& event);
// Whether no later event can improve it.
[[nodiscard]] bool is_final_title(std::string_view title);
// Whether it is what a host writes until it has a real title, such as "New chat".
[[nodiscard]] bool is_placeholder_title(std::string_view title);

}  // namespace annals
