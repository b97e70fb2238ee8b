// Cursor's messages, which it calls bubbles. It edits them in place, so every event is revisable.
#pragma once

#include "hosts/common/transcript.hpp"

namespace annals::hosts::cursor_ide {

// `tool` is the bubble's call and result, which old versions keep outside it.
void read_bubble(Hash identity, json::Value bubble, json::Value tool, std::string_view model,
                 Transcript& transcript);

}  // namespace annals::hosts::cursor_ide
