#include "graph/storage/backend.hpp"

namespace annals::graph {

void Backend::require_expected_schema() {
  if (expected_schema.empty()) return;
  const std::vector<Row> rows = run("SELECT schema FROM graph", {}, {{Kind::text}});
  if (rows.empty() || rows[0][0].text() != expected_schema)
    throw Error(ErrorCode::conflict,
                "the graph's schema was altered meanwhile; nothing was changed",
                "run the command again");
}

}  // namespace annals::graph
