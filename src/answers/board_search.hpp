// Searches the board's tasks and facts by the same words as the history.
#pragma once

#include "board/store.hpp"
#include "search/search.hpp"

namespace annals::answers {

struct BoardHit {
  board::TaskId task = 0;  // Of a fact, the one that it is about, if any.
  board::FactId fact = 0;  // Zero for a task.
  std::string label;       // "task 3, open", "decision 7, refuted"
  Time time = 0;
  search::Snippet snippet;
};

// Those with most of the query's words first, and then the newest. Call it in a snapshot.
[[nodiscard]] std::vector<BoardHit> search_board(board::Store& store, const board::Scope& scope,
                                                 const std::string& text, std::size_t limit);

}  // namespace annals::answers
