#include <fmt/core.h>

#include "base/os/stop.hpp"
#include "base/text.hpp"
#include "graph/query_generator.hpp"
#include "graph/test_graph.hpp"
#include "harness/driver.hpp"
#include "harness/peers.hpp"

namespace annals::testing {
namespace {

using RowTexts = std::vector<std::string>;
using Oracle = std::function<std::string(const std::string& query)>;  // A JSON list of rows.

std::string rows_from(TestGraph& town, const std::string& query) {
  const graph::Answer answer =
      town.graph.run(town.graph.prepare(query, {}, {.max_rows = 1'000'000}), {});
  return graph::to_json(graph::Row(answer.rows.begin(), answer.rows.end()));
}

// Neo4j's sum of no floats is an integer, and it has a negative zero.
RowTexts comparable(const Oracle& oracle, const GeneratedQuery& query) try {
  json::Parser parser;
  RowTexts rows;
  for (const json::Value row : parser.parse(oracle(query.text)).root.items()) {
    rows.emplace_back();
    for (const json::Value value : row.items())
      rows.back() +=
          (value.number() ? fmt::format("{}", value.number().value_or(0) + 0.0) : value.to_json()) +
          " ";
  }
  if (!query.is_ordered) std::ranges::sort(rows);
  return rows;
} catch (const Error& error) {
  ADD_FAILURE() << query.text << "\n" << error.what();
  return {};
}

void expect_same_rows(const Oracle& oracle, std::uint64_t queries) {
  Town town(graph::Dialect::sqlite);
  std::uint64_t with_rows = 0;
  for (std::uint64_t seed = 0; seed < queries; ++seed) {
    const GeneratedQuery query = generate_query(seed);
    const std::int64_t started = steady_ms();
    const RowTexts rows =
        comparable([&](const std::string& text) { return rows_from(town, text); }, query);
    const std::int64_t own_ms = steady_ms() - started;
    EXPECT_EQ(rows, comparable(oracle, query)) << query.text;
    // It is a report for whoever runs this beside a peer, and never fails the test.
    if (const std::int64_t peer_ms = steady_ms() - started - own_ms; own_ms > 5 * peer_ms + 20)
      fmt::print("far slower, {} ms against {}: {}\n", own_ms, peer_ms, query.text);
    with_rows += rows.empty() ? 0 : 1;
  }
  fmt::print("{} of {} queries have rows\n", with_rows, queries);
  EXPECT_GT(with_rows, queries / 2);
}

TEST(GeneratedQueries, GiveTheSameRowsOnSqliteAndPostgres) {
  Town town(graph::Dialect::postgres);
  expect_same_rows([&](const std::string& query) { return rows_from(town, query); }, 600);
}

// scripts/try-neo4j runs it.
TEST(GeneratedQueries, DISABLED_GiveTheSameRowsAsNeo4j) {
  const Scratch home;
  bench::Driver neo4j(bench::find_peer({"neo4j", "neo4j"}, home.root()).path, home.root());
  const Oracle oracle = [&](const std::string& query) {
    return neo4j
        .ask(fmt::format(R"({{"query":{},"parameters":[{{}}]}})", graph::to_json(query)))["answers"]
        .first_item()
        .to_json();
  };
  oracle(read_fixture("graph/town.cypher"));
  expect_same_rows(oracle, 1000);
}

}  // namespace
}  // namespace annals::testing
