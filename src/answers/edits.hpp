// The sessions that edited a file, and what led to each edit and came of it.
#pragma once

#include "history/index/derived_terms.hpp"
#include "history/store/sessions.hpp"

namespace annals::answers {

struct EditingTurn {
  std::int64_t seq = 0;  // Of its first edit.
  Time time = 0;
  std::int64_t edits = 0;
  std::string prompt;  // Empty if the log has none before it.
};

struct EditingSession {
  history::Session session;
  std::vector<EditingTurn> turns;        // At least one; the oldest first.
  std::vector<history::Commit> commits;  // The first commit after each edit.
};

// `path` is as FileNames gives it. The most recently active come first. Call it in a snapshot.
[[nodiscard]] std::vector<EditingSession> find_edits(history::Store& store,
                                                     const history::Scope& scope,
                                                     const std::string& path, std::size_t limit);

}  // namespace annals::answers
