// How a query is planned and read, and that no choice there changes its answer.
#include <fmt/core.h>

#include "graph/test_graph.hpp"
#include "harness/random.hpp"

namespace annals::testing {
namespace {

using Plans = OnBoth;
INSTANTIATE_TEST_SUITE_P(Graph, Plans, both_databases, database_name);

constexpr const char* network_schema = R"(
nodes.N = { key = "id", properties = { id = "integer" } }
nodes.Rare = { key = "id", properties = { id = "integer" } }
edges.E = { from = "N", to = "N" }
edges.MARKS = { from = "Rare", to = "N" }
)";

std::string plan_of(TestGraph& graph, std::string_view query) {
  return graph.graph.explain(graph.graph.prepare(query, {}), {});
}

TEST_P(Plans, EachQueryOfTheSocialNetworkGivesItsRows) {
  const std::string folder = sample_path("snb-small");
  if (folder.empty()) GTEST_SKIP() << "the social network's sample is absent";
  TestGraph network(GetParam(), read_whole(folder + "/full-schema.toml"));
  ASSERT_EQ(network.load(folder), "");
  json::Parser parser;
  int queries = 0;
  for (const json::Value item : parser.parse(read_whole(folder + "/queries.json")).root.items()) {
    graph::Parameters parameters;
    for (const json::Member given : item["params"].members())
      parameters[std::string(given.name)] = {graph::from_json(given.value)};
    const graph::Answer answer =
        network.graph.run(network.graph.prepare(item["query"].text(), parameters), parameters);
    EXPECT_EQ(graph::to_json(graph::Row(answer.rows.begin(), answer.rows.end())),
              graph::to_json(graph::from_json(item["rows"])))
        << item["name"].text();
    ++queries;
  }
  EXPECT_EQ(queries, 67);
}

TEST_P(Plans, WhereOnlyTheEndsMatterNoTrailIsListedAndTheRareEndIsTheStart) {
  TestGraph ladder(GetParam(), network_schema);
  ladder.ask("UNWIND range(1, 200) AS id CREATE (:N {id: id})");
  ladder.ask(
      "MATCH (a:N) UNWIND [1, 2] AS back MATCH (b:N {id: a.id - back}) CREATE (a)-[:E]->(b)");
  ladder.ask("MATCH (a:N {id: 7}) CREATE (:Rare {id: 1})-[:MARKS]->(a)");
  // It has more trails than could ever be listed.
  EXPECT_EQ(
      ladder.ask("MATCH (:N {id: 200})-[way:E*]->(b) RETURN count(DISTINCT b), min(size(way))"),
      "[199,1]");
  EXPECT_EQ(ladder.ask("MATCH (a:N {id: 200}), (b:N {id: 1}) RETURN EXISTS { (a)-[:E*]-(b) }"),
            "[true]");
  EXPECT_THAT(plan_of(ladder, "MATCH (a:N)-[:E]->()<-[:MARKS]-(r) RETURN count(a)"),
              ::testing::StartsWith("match\n  scan (r:Rare)"));
}

// A LIMIT before DISTINCT makes it list every trail.
TEST(PathSearch, ReachesWhatTheTrailsDoAndByTheSameLeastLengths) {
  bench::Random random(1);
  TestGraph graph(graph::Dialect::sqlite, network_schema);
  for (int round = 0; round < 25; ++round) {
    graph.ask("MATCH (n) DETACH DELETE n");
    graph.ask("UNWIND range(1, 6) AS id CREATE (:N {id: id})");
    for (int edges = 0; edges < 7; ++edges) {
      const std::size_t from = random.between(1, 6);
      graph.ask(fmt::format("MATCH (a:N {{id: {}}}), (b:N {{id: {}}}) CREATE (a)-[:E]->(b)", from,
                            random.between(1, 6)));
    }
    for (const char* edge :
         {"-[e:E*]-", "-[e:E*]->", "-[e:E*0..2]-", "-[e:E*..2]-", "-[e:E*..3]-", "<-[e:E*..3]-"}) {
      const std::string match = fmt::format("MATCH (a:N){}(b:N) ", edge);
      const std::string least = "RETURN a.id, b.id, min(size(e)) ORDER BY a.id, b.id";
      ASSERT_THAT(plan_of(graph, match + least), HasSubstr("breadth first"));
      EXPECT_EQ(graph.ask(match + least),
                graph.ask(fmt::format("{}WITH * LIMIT 1000000 {}", match, least)))
          << edge;
      EXPECT_EQ(graph.ask(fmt::format(
                    "MATCH allShortestPaths((a:N){}(b:N)) WHERE a <> b RETURN count(*)", edge)),
                graph.ask(match +
                          "WHERE a <> b WITH a, b, collect(size(e)) AS all, min(size(e)) AS least "
                          "RETURN sum(size([length IN all WHERE length = least]))"))
          << edge;
    }
  }
}

TEST_P(Plans, APointReadGivesTheSameRowsAsOneStatementAndInTheExecutor) {
  Town town(GetParam());
  int statements = 0;
  for (const char* first :
       {"-[:KNOWS]-(b)", "<-[:KNOWS]-(b:Robot)", "-[:BOSS*0..]->(b:Person)", "-[:BOSS*2..3]->(b)",
        "-[:LIVES_IN]->()<-[:LIVES_IN]-(b)", "-[:KNOWS]->()-[:KNOWS]-(b)"}) {
    for (const char* rest :
         {"", "WHERE b.age > 30 OR b.name IS NULL", "WHERE NOT EXISTS { (b)-[:KNOWS]-(a) }",
          "WITH b ORDER BY b.age DESC, b.id LIMIT 2 MATCH (b)-[:LIVES_IN]->(:City)"}) {
      for (const std::int64_t id : {1, 4, 5, 99}) {
        const std::string query = fmt::format(
            "MATCH (a:Being {{id: $id}}){} {} RETURN b.id, coalesce(b.name, b.model) ORDER BY b.id",
            first, rest);
        const graph::Parameters parameters{{"id", {id}}};
        statements += town.graph.prepare(query, parameters).statement.sql.empty() ? 0 : 1;
        EXPECT_EQ(town.ask(query, parameters), town.ask(query, parameters, {.allows_sql = false}))
            << query;
      }
    }
  }
  EXPECT_GT(statements, 60);
}

TEST(Reading, WhatIsKeptInMemoryIsNeverStale) {
  TestGraph graph(graph::Dialect::sqlite, network_schema);
  const std::string total = "MATCH (n:N) RETURN sum(n.id)";
  graph.ask("UNWIND range(1, 100) AS id CREATE (:N {id: id})");
  EXPECT_EQ(graph.ask(total), "[5050]");
  EXPECT_THAT(graph.ask("CREATE (:N {id: 101}) WITH 1 AS one MATCH (n:N) RETURN sum(n.id) / 0"),
              HasSubstr("division by zero"));
  EXPECT_EQ(graph.ask(total), "[5050]");
  const std::unique_ptr<graph::Backend> other = graph::open_sqlite(graph.scratch.path("graph.db"));
  graph::Graph elsewhere(*other, network_schema);
  std::ignore = elsewhere.run(elsewhere.prepare("MATCH (n:N {id: 100}) DELETE n", {}), {});
  EXPECT_EQ(graph.ask(total), "[4950]");
}

}  // namespace
}  // namespace annals::testing
