// The model calls that one of Claude Code's assistant lines pays for.
#pragma once

#include "base/json.hpp"
#include "hosts/common/transcript.hpp"

namespace annals::hosts::claude {

// Of one `usage` object of Anthropic's API, or of one of its iterations.
[[nodiscard]] Tokens tokens_in(json::Value usage);

// `line` is the identity of the record, and `request` the id that its request had at first.
void add_model_calls(json::Value record, Hash line, std::string_view request,
                     Transcript& transcript);

}  // namespace annals::hosts::claude
