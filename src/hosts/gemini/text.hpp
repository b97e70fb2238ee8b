// What Gemini CLI adds to the text of prompts and tool results.
#pragma once

#include "events/event.hpp"

namespace annals::hosts::gemini {

// Hooks' context stands before a prompt and after a result.
[[nodiscard]] std::string_view without_hook_context(std::string_view text);
// The model's summary, which a compression logs as a message of the person's.
[[nodiscard]] bool is_snapshot(std::string_view text);
// What the host tells the model in the person's name, to make it go on or end.
[[nodiscard]] bool is_nudge(std::string_view text);
// Takes the exit code from the report that ends a shell command's result.
void read_shell_report(Event& result);

}  // namespace annals::hosts::gemini
