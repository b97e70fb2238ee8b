// The earlier sessions that clearly bear on a prompt. A search always has a first hit; this must
// mostly have none, so its scores are shares of the prompt's own weight, and can meet a fixed bar.
// It reads only prompts and replies, and no model.
#pragma once

#include "search/plan.hpp"

namespace annals::search {

struct RelatedSession {
  history::SessionId id = 0;
  std::int64_t position = 0;  // Of the prompt or reply that fits best.
  std::int64_t seq = 0;
  std::string passage;  // From it.
};

// At most two, the best first. `own` is the session that was prompted, or zero: another must fit
// better than its replies do, as the agent knows those. Call it in a snapshot.
[[nodiscard]] std::vector<RelatedSession> related_sessions(history::Store& store,
                                                           const SearchPlan& plan,
                                                           std::string_view prompt,
                                                           history::SessionId own);

}  // namespace annals::search
