// The history and the board as a graph. It has no tables of its own.
#pragma once

#include "board/store.hpp"
#include "graph/storage/source.hpp"
#include "history/store/workspaces.hpp"

namespace annals::answers {

[[nodiscard]] std::string_view history_graph_schema();

struct GraphSources {
  history::Store* history = nullptr;
  history::Scope scope;
  board::Store* board = nullptr;  // Null if there is none.
  board::Scope boards;
  Stop stop;
};

// Use it within a snapshot of each store.
[[nodiscard]] std::unique_ptr<graph::Source> open_history_graph(const GraphSources& sources);

}  // namespace annals::answers
