// Where each recorded prompt first differs from the one before it. A provider's cache can reuse
// only what comes before that point.
#pragma once

#include "profile/caching.hpp"

namespace annals::profile {

enum class Cause : std::uint8_t {
  appended,
  new_message,
  counter,
  timestamp,
  reordered_tools,
  changed_tools,
  rewritten_history,
  edited_text,
  redacted_value
};

[[nodiscard]] std::string_view name_of(Cause cause);

struct Divergence {
  std::int64_t common_bytes = 0;
  std::int64_t prompt_bytes = 0;
  std::int64_t line = 0;  // From 1, within its part.
  std::string part;       // "system", "user", "tools", ...
  std::string before;     // The first line that differs, on each side.
  std::string after;
  Cause cause = Cause::appended;
  // The same in both, but after the difference, and so not reused.
  std::int64_t stranded_bytes = 0;
};

// `lines_kept` is how many lines were the same before redaction, if that is known.
[[nodiscard]] Divergence divergence_of(std::string_view before, std::string_view after,
                                       std::optional<std::int64_t> lines_kept = {});

struct RequestPair {
  std::int64_t earlier = 0;  // Requests are numbered from 1.
  std::int64_t later = 0;
  std::optional<Divergence> divergence;  // Only in a recording.
  CacheUse cache;
};

// A series of requests whose prompts build on one another, such as one conversation.
struct Family {
  std::string scope;
  std::string model;
  std::vector<std::int64_t> requests;
  std::vector<RequestPair> pairs;
};

[[nodiscard]] std::vector<Family> families_of(const Run& run);

}  // namespace annals::profile
