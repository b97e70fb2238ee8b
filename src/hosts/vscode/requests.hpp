// One request of a chat: a prompt, and all that answered it.
#pragma once

#include "hosts/common/transcript.hpp"

namespace annals::hosts::vscode {

// An answer is told twice, as it was shown and as the model gave it, and the second is written only
// at its end. So the answer to the last request is left out until then. Subagents become sessions
// of their own, after which the transcript is back at the chat.
void read_request(Hash identity, json::Value request, bool is_last, Transcript& transcript);

}  // namespace annals::hosts::vscode
