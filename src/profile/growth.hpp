// What made the prompt grow, and what sending it again cost. Tokens here are estimates.
#pragma once

#include "profile/calls.hpp"

namespace annals::profile {

struct LargeResult {
  std::int64_t seq = 0;
  std::string call;
  std::int64_t bytes = 0;
  std::int64_t resent_tokens = 0;  // In all later prompts, up to a compaction.
  std::int64_t saved_tokens = 0;   // Had it been clipped.
};

struct Growth {
  std::int64_t first_prompt_tokens = 0;
  std::int64_t largest_prompt_tokens = 0;
  std::int64_t tool_results = 0;
  std::int64_t model_text = 0;
  std::int64_t prompts = 0;    // And feedback.
  bool is_from_usage = false;  // Otherwise from the sizes of texts alone.

  std::int64_t clip_bytes = 0;
  std::optional<std::int64_t> resent_tokens;  // Of all results.
  std::optional<std::int64_t> saved_tokens;
  std::vector<LargeResult> largest;
};

[[nodiscard]] Growth growth_of(const Run& run, const std::vector<Turn>& turns,
                               const std::vector<Call>& calls, std::int64_t clip_bytes);

}  // namespace annals::profile
