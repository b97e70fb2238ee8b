// What SQLite needs in order to compute as PostgreSQL does. Private to src/graph.
#pragma once

#include <sqlite3.h>

namespace annals::graph {

void add_graph_functions(sqlite3* handle);

}  // namespace annals::graph
