// Counting, purging and dropping what a graph stores.
#pragma once

#include "graph/storage/backend.hpp"

namespace annals::graph {

struct GraphSize {
  std::int64_t nodes = 0;
  std::int64_t edges = 0;
  std::int64_t past_rows = 0;  // Deleted rows, and the earlier versions of changed ones.
};

// Of the past, it counts the rows that were changed or deleted before `before`.
[[nodiscard]] GraphSize size_of(Backend& backend, const Schema& schema,
                                std::int64_t before = INT64_MAX);

struct Purge {
  std::int64_t rows = 0;
  bool is_still_in_files = false;  // A reader kept them there; another purge removes them.
};

// Removes those rows. The graph as of `before`, or of any later time, stays as it was.
[[nodiscard]] Purge purge_past(Backend& backend, const Schema& schema,
                               std::int64_t before = INT64_MAX);

struct ServerGraph {
  std::string name;  // Empty if no command has recorded it yet.
  std::string server_schema;
};

// Those that the role may use, through the backend of any graph of that server.
[[nodiscard]] std::vector<ServerGraph> graphs_on_server(Backend& backend);
// Refused if anything else on the server depends on the graph, or lies in its schema.
void drop_from_server(Backend& backend, const Schema& schema);
// Waits for a writer to finish. It never opens the file, which may be damaged.
void drop_file(const std::string& path, const Stop& stop);

}  // namespace annals::graph
