// What Codex hides inside the text of its tool calls and their outputs.
#pragma once

#include <string_view>

#include "base/json.hpp"
#include "events/event.hpp"

namespace annals::hosts::codex {

// A call of `exec`, whose input is JavaScript that calls the other tools. Its strings are
// decoded, and give the commands and the patched files.
[[nodiscard]] Event script_call(std::string_view call_id, std::string_view script);

// Whether the host wraps this tool's output in a report of how a process ended.
[[nodiscard]] bool runs_process(std::string_view tool);

// Takes the exit code and duration out of that report, and leaves the process's own output.
void unwrap_process_output(Event& result, json::Parser& parser);

}  // namespace annals::hosts::codex
