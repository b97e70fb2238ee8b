#include "base/text.hpp"
#include "graph/test_graph.hpp"

namespace annals::testing {
namespace {

using Language = OnBoth;
INSTANTIATE_TEST_SUITE_P(Graph, Language, both_databases, database_name);

// The fixture has a line for each query, and then one for its rows or a part of its error.
void expect_known_answers(TestGraph& graph, const char* fixture,
                          const graph::Parameters& parameters = {}) {
  const std::string cases = read_fixture(fixture);
  std::vector<std::string_view> lines = split(cases, '\n');
  std::erase_if(lines, [](auto line) { return line.empty() || line.starts_with("//"); });
  ASSERT_GT(lines.size(), 80U);
  ASSERT_EQ(lines.size() % 2, 0U);
  for (std::size_t at = 0; at < lines.size(); at += 2) {
    const std::string answer = graph.ask(lines[at], parameters);
    const std::string_view expected = trim(lines[at + 1]);
    if (expected.starts_with("error: ")) {
      EXPECT_THAT(answer, HasSubstr(expected.substr(7))) << lines[at];
    } else {
      EXPECT_EQ(answer, expected) << lines[at];
    }
  }
}

TEST_P(Language, EachCaseHasItsKnownAnswer) {
  Town town(GetParam());
  expect_known_answers(town, "graph/cases.txt");
}

TEST_P(Language, EachQueryOfManyClausesHasItsKnownAnswer) {
  TestGraph library(GetParam(), read_fixture("graph/library.toml"));
  ASSERT_EQ(library.ask(read_fixture("graph/library.cypher")), "none");
  expect_known_answers(library, "graph/library_cases.txt",
                       {{"ann", graph::typed_argument("1")},
                        {"eve", graph::typed_argument("5")},
                        {"fay", graph::typed_argument("6")},
                        {"ids", graph::typed_argument("[2, 6, 9, 5]")},
                        {"shelf", graph::typed_argument("Nature")},
                        {"month", graph::typed_argument("3")},
                        {"february", graph::typed_argument("1706745600000")}});  // The 1st, 2024.
}

TEST_P(Language, NoValueOrNameReachesTheSql) {
  Town town(GetParam());
  const graph::Parameters parameters{{"hidden", {"Zebra"}}};
  const std::string sql =
      town.graph
          .prepare(
              "MATCH (walker:Robot {id: 4321, model: 'Yak'})-[:BOSS*1..7654]->(x:Person) "
              "WHERE x.name <> $hidden RETURN x.name AS Okapi, 0.625 SKIP 987 LIMIT 789",
              parameters)
          .statement.sql;
  ASSERT_NE(sql, "");
  for (const char* word : {"walker", "Robot", "model", "Yak", "BOSS", "7654", "hidden", "Zebra",
                           "4321", "Okapi", "625", "987", "789"})
    EXPECT_FALSE(contains(sql, word)) << word;
}

TEST_P(Language, AParameterAsTypedIsTextWhereTextIsWanted) {
  Town town(GetParam());
  town.ask("CREATE (:Robot {id: 7, name: '7', model: 'm'})");
  const graph::Parameters parameters{{"x", graph::typed_argument("7")},
                                     {"ids", graph::typed_argument("[1, 7]")}};
  EXPECT_EQ(
      town.ask("MATCH (b {name: $x, id: $x}) WHERE b.id IN $ids RETURN b LIMIT $x", parameters),
      R"([{"_type":"Robot","id":7,"name":"7","model":"m"}])");
}

TEST_P(Language, ATimeMayBeAParameterAndAChainOfOrsMayBeLong) {
  Town town(GetParam());
  std::string query = "RETURN datetime($day), false";
  for (int term = 0; term < 150; ++term) query += " OR false";
  EXPECT_EQ(town.ask(query, {{"day", graph::typed_argument("1970-01-02")}}), "[86400000,false]");
}

TEST_P(Language, TooManyRowsOrTooMuchTimeIsAnError) {
  Town town(GetParam());
  EXPECT_EQ(town.ask("UNWIND [1, 2] AS x RETURN x", {}, {.max_rows = 2}), "[1] [2]");
  EXPECT_THAT(town.ask("UNWIND [1, 2, 3] AS x RETURN x", {}, {.max_rows = 2}),
              HasSubstr("more than 2 rows"));
  town.backend->stop = Stop().within(50);
  EXPECT_THAT(town.ask("MATCH (a)-[*]-(b)-[*]-(c) MATCH (d)-[*]-(e) RETURN count(*)"),
              HasSubstr("stopped"));
}

TEST(QueryParser, DeepNestingIsRefused) {
  const auto repeated = [](std::string_view part, int times) {
    return join(std::vector<std::string>(times, std::string(part)), "");
  };
  EXPECT_NO_THROW(std::ignore =
                      graph::parse_query("RETURN " + repeated("(", 60) + "1" + repeated(")", 60)));
  for (const char* part :
       {"(", "[", "abs(", "NOT ", "1+", "CASE ", "EXISTS{(a)WHERE ", "(a{b:", "[x IN "}) {
    EXPECT_THAT([&] { std::ignore = graph::parse_query("RETURN " + repeated(part, 3000) + "1"); },
                ::testing::ThrowsMessage<Error>(HasSubstr("nested too deeply")))
        << part;
  }
}

}  // namespace
}  // namespace annals::testing
