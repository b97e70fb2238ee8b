#include "graph/storage/backend.hpp"

namespace annals::graph {

void Backend::require_expected_schema() {
  if (expected_schema.empty()) return;
  const std::vector<Row> rows = run("SELECT schema FROM graph", {}, {{Kind::text}});
  if (rows.empty() || std::get<std::string>(rows[0][0]) != expected_schema)
    throw Error(ErrorCode::conflict,
                "the graph's schema was altered meanwhile; nothing was changed",
                "run the command again");
}

}  // namespace annals::graph
