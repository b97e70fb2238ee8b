// A graph in a database of its own, for tests that must hold on both.
#pragma once

#include <gmock/gmock.h>

#include "graph/graph.hpp"
#include "harness/scratch_postgres.hpp"
#include "support/scratch.hpp"

namespace annals::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class TestGraph {
 public:
  TestGraph(graph::Dialect dialect, const std::string& schema_toml);

  // Rows as JSON with spaces between, "none", or "error: " and the message.
  std::string ask(std::string_view query, const graph::Parameters& parameters = {},
                  const graph::QueryOptions& options = {});
  // The message of its error; empty if there was none.
  [[nodiscard]] std::string load(const std::string& folder) const;

  Scratch scratch;
  std::unique_ptr<graph::Backend> backend;
  graph::Graph graph;
};

// The graph of tests/fixtures/graph.
class Town : public TestGraph {
 public:
  explicit Town(graph::Dialect dialect);
};

using OnBoth = ::testing::TestWithParam<graph::Dialect>;

inline const auto both_databases =
    ::testing::Values(graph::Dialect::sqlite, graph::Dialect::postgres);
inline const auto database_name = [](const auto& run) {
  return run.index == 0 ? "Sqlite" : "Postgres";
};

}  // namespace annals::testing
