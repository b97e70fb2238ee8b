// Tells what a person typed from what Claude Code wrote in the user's name.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"

namespace annals::hosts::claude {

// A message's text, without tool results and injected context.
[[nodiscard]] std::string typed_text(json::Value content);
// A slash command, its output or the like, without its tags. Nothing for any other text.
[[nodiscard]] std::optional<std::string> as_notice(std::string_view text);
// Of a user line or a queued command.
[[nodiscard]] bool comes_from_person(json::Value holder);
[[nodiscard]] std::string api_error_text(json::Value error);

}  // namespace annals::hosts::claude
