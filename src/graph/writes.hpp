// Runs a query that writes: each write a row at a time, and what lies between as one statement.
#pragma once

#include "graph/storage/editor.hpp"

namespace annals::graph {

using RunStatement = std::function<std::vector<Row>(const Statement& statement, const Value& rows)>;

// Call it in a transaction. Returns what the query returns.
[[nodiscard]] std::vector<Row> run_writes(const BoundQuery& query, const Target& target,
                                          Editor& editor, const RunStatement& run);

}  // namespace annals::graph
