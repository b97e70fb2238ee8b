// A session's skeleton: one line an event, folded in steps until it fits a budget.
#pragma once

#include <cstdint>
#include <string>

#include "history/store/sessions.hpp"

namespace annals::search {

enum class Fold : std::uint8_t { every_line, prompts_with_tools, prompts, every_nth_prompt };

struct Outline {
  std::string text;
  Fold fold = Fold::every_line;
  std::size_t every = 1;  // The N of every_nth_prompt.
};

// A `budget` of zero characters is no limit. The first and last prompts always stay, so a budget
// below about 150 may be exceeded. Call it in a snapshot.
[[nodiscard]] Outline outline(history::Store& store, const history::Session& session,
                              std::size_t budget, bool compacted_only);

}  // namespace annals::search
