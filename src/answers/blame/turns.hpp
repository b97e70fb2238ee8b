// Groups edits by the prompt that led to them, and finds the reasons that the conversation gives.
#pragma once

#include "answers/blame/edit_log.hpp"

namespace annals::answers {

// Each is empty if the log has none.
struct Reasons {
  std::string prompt;  // As it was typed.
  // In one line. After a "yes", that of the last prompt that asks for something.
  std::string request;
  bool is_plan = false;     // The request is a plan's heading.
  std::string proposal;     // What a "yes" agreed to.
  std::string explanation;  // The agent's own words nearest the edit.
};

struct EditingTurn {
  history::SessionId session = 0;
  std::int64_t seq = 0;  // Of its first edit.
  Time time = 0;
  std::string model;
  std::vector<std::size_t> edits;  // Indexes into those that were grouped.
  Reasons reasons;
};

// Of the edits with these indexes, which must be in the order in which they were made. The oldest
// turn comes first.
[[nodiscard]] std::vector<EditingTurn> turns_of(history::Store& store, const LoggedEdits& edits,
                                                const std::vector<std::size_t>& chosen);

}  // namespace annals::answers
