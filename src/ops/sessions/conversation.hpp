// A session as a person reads it: what was said in full, each call as a line, edits as diffs.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "history/store/sessions.hpp"
#include "ops/output/text.hpp"
#include "search/show.hpp"

namespace annals::ops {

// What the reader asked for by name, which is neither folded nor left out.
struct Unfolded {
  std::optional<std::int64_t> target;
  std::span<const EventKind> kinds;  // Calls stay folded even so.
};

// Only an event's number starts a line, so that stored text cannot pass for another event.
[[nodiscard]] std::string conversation_text(const history::Session& session,
                                            std::span<const search::ShownEvent> events,
                                            const Unfolded& unfolded, const Style& style);

}  // namespace annals::ops
