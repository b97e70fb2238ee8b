// Tells what a person typed from what Claude Code wrote in the user's name.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "events/event.hpp"

namespace annals::hosts::claude {

// A message's text, without tool results and injected context.
[[nodiscard]] std::string typed_text(json::Value content);
// A slash command, its output or the like, without its tags. Nothing for any other text.
[[nodiscard]] std::optional<std::string> as_notice(std::string_view text);
// A skill, or a slash command that asks the model for something.
[[nodiscard]] bool is_command_with_request(std::string_view text);
// Of a tool that the server ran, such as the advisor.
[[nodiscard]] Event server_result(json::Value block);
// Of a user line or a queued command.
[[nodiscard]] bool comes_from_person(json::Value holder);
[[nodiscard]] std::string api_error_text(json::Value error);

}  // namespace annals::hosts::claude
