#include "graph/test_graph.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "graph/storage/load.hpp"
#include "postgres/graph_backend.hpp"

namespace annals::testing {
namespace {

std::unique_ptr<graph::Backend> open_backend(graph::Dialect dialect, const Scratch& scratch) {
  if (dialect == graph::Dialect::sqlite) return graph::open_sqlite(scratch.path("graph.db"));
  static const bench::ScratchPostgres server({"fsync=off"});
  return postgres::open_graph({server.url()}, random_hex(8));
}

}  // namespace

TestGraph::TestGraph(graph::Dialect dialect, const std::string& schema_toml)
    : backend(open_backend(dialect, scratch)), graph(*backend, schema_toml) {
  graph::Graph::create(*backend, schema_toml);
}

std::string TestGraph::ask(std::string_view query, const graph::Parameters& parameters,
                           const graph::QueryOptions& options) try {
  std::vector<std::string> rows;
  for (const graph::Row& row :
       graph.run(graph.prepare(query, parameters, options), parameters).rows)
    rows.push_back(graph::to_json(row));
  return rows.empty() ? "none" : join(rows, " ");
} catch (const Error& error) {
  return std::string("error: ") + error.what();
}

std::string TestGraph::load(const std::string& folder) const try {
  std::ignore = graph::load_files(*backend, graph.schema(), folder);
  return {};
} catch (const Error& error) {
  return error.what();
}

Town::Town(graph::Dialect dialect) : TestGraph(dialect, read_fixture("graph/town.toml")) {
  EXPECT_EQ(ask(read_fixture("graph/town.cypher")), "none");
}

}  // namespace annals::testing
