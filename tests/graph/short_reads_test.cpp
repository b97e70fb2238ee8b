#include <fmt/core.h>

#include "base/text.hpp"
#include "graph/test_graph.hpp"

namespace annals::testing {
namespace {

using ShortReads = OnBoth;
INSTANTIATE_TEST_SUITE_P(Graph, ShortReads, both_databases, database_name);

std::string short_read(int number) {
  return read_whole(source_path(fmt::format("examples/snb/is{}.cypher", number)));
}

graph::Parameters about(std::int64_t id) { return {{"personId", {id}}, {"messageId", {id}}}; }

class SocialNetwork : public TestGraph {
 public:
  explicit SocialNetwork(graph::Dialect dialect)
      : TestGraph(dialect, read_whole(source_path("examples/snb/schema.toml"))) {}

  void add_post(const std::string& ids) {
    EXPECT_EQ(ask("MERGE (p:Person {id: 1}) MERGE (f:Forum {id: 8, title: 'Wall'}) MERGE "
                  "(f)-[:HAS_MODERATOR]->(p) WITH p, f UNWIND " +
                  ids +
                  " AS id CREATE (f)-[:CONTAINER_OF]->(:Post {id: id, creationDate: 5, imageFile: "
                  "'a.jpg'})-[:HAS_CREATOR]->(p)"),
              "none");
  }
};

TEST_P(ShortReads, AllTheSampleAnswersMatch) {
  const std::string folder = sample_path("snb-small");
  if (folder.empty()) GTEST_SKIP() << "the social network's sample is absent";
  SocialNetwork network(GetParam());
  ASSERT_EQ(network.load(folder), "");
  json::Parser parser;
  json::Parser other;
  const json::Value expected = parser.parse(read_whole(folder + "/expected.json")).root;
  int cases = 0;
  for (int number = 1; number <= 7; ++number) {
    for (const json::Value item : expected[fmt::format("IS{}", number)].items()) {
      const graph::Parameters parameters = about(
          item["params"]["personId"].or_else(item["params"]["messageId"]).integer().value_or(0));
      const graph::Answer answer =
          network.graph.run(network.graph.prepare(short_read(number), parameters), parameters);
      EXPECT_EQ(graph::to_json(graph::Row(answer.columns.begin(), answer.columns.end())),
                item["columns"].to_json());
      EXPECT_EQ(other.parse(graph::to_json(graph::Row(answer.rows.begin(), answer.rows.end())))
                    .root.to_json(),
                item["rows"].to_json())
          << "IS" << number << ": " << item["note"].text();
      ++cases;
    }
  }
  EXPECT_EQ(cases, 95);
}

TEST_P(ShortReads, EachAnswersForAKnownIdAndGivesNoRowForAnother) {
  SocialNetwork network(GetParam());
  ASSERT_EQ(network.ask(R"(
    CREATE (ase:Person {id: 1, firstName: 'Åse', lastName: 'Li', birthday: -5, gender: 'f',
                        locationIP: 'ip', browserUsed: 'b', creationDate: 7}),
           (ase)-[:IS_LOCATED_IN]->(:Place {id: 40}),
           (ase)-[:KNOWS {creationDate: 3}]->(:Person {id: 10, firstName: 'Tam'}),
           (ase)<-[:KNOWS {creationDate: 3}]-(bo:Person {id: 9, firstName: 'Bo'}),
           (ase)<-[:KNOWS {creationDate: 4}]-(:Person {id: 11, firstName: 'Ny'}),
           (odd:Person {id: 12, firstName: 'Odd'}),
           (ase)<-[:HAS_MODERATOR]-(forum:Forum {id: 21, title: 'Wall'}),
           (forum)-[:CONTAINER_OF]->(post:Post {id: 20, imageFile: 'a.png', creationDate: 50}),
           (post)-[:HAS_CREATOR]->(ase),
           (post)<-[:REPLY_OF]-(:Comment {id: 21, content: 'né ', creationDate: 51})-[:HAS_CREATOR]->(bo),
           (post)<-[:REPLY_OF]-(:Comment {id: 22, content: 'me', creationDate: 52})-[:HAS_CREATOR]->(ase),
           (post)<-[:REPLY_OF]-(:Comment {id: 23, content: 'hi', creationDate: 52})-[:HAS_CREATOR]->(odd))"),
            "none");
  for (const auto& [number, id, rows] : std::vector<std::tuple<int, int, std::string>>{
           {1, 1, R"(["Åse","Li",-5,"ip","b",40,"f",7])"},
           {2, 1, R"([22,"me",52,20,1,"Åse","Li"] [20,"a.png",50,20,1,"Åse","Li"])"},
           {2, 10, "none"},
           {3, 1, R"([11,"Ny",null,4] [9,"Bo",null,3] [10,"Tam",null,3])"},
           {3, 10, R"([1,"Åse","Li",3])"},
           {3, 12, "none"},
           {4, 20, R"([50,"a.png"])"},
           {4, 21, R"([51,"né "])"},
           {5, 21, R"([9,"Bo",null])"},
           {6, 20, R"([21,"Wall",1,"Åse","Li"])"},
           {7, 20,
            R"([22,"me",52,1,"Åse","Li",false] [23,"hi",52,12,"Odd",null,false] )"
            R"([21,"né ",51,9,"Bo",null,true])"},
           {7, 21, "none"}}) {
    EXPECT_EQ(network.ask(short_read(number), about(id)), rows) << "IS" << number << " of " << id;
    EXPECT_EQ(network.ask(short_read(number), about(99)), "none") << "IS" << number;
  }
}

TEST_P(ShortReads, ATieIsBrokenByIdsAsNumbersAndNotAsText) {
  SocialNetwork network(GetParam());
  network.add_post("range(1014, 1000, -1)");
  network.add_post("range(120, 129)");
  std::vector<std::string> rows;
  for (int id = 120; id <= 129; ++id)
    rows.push_back(fmt::format(R"([{0},"a.jpg",5,{0},1,null,null])", id));
  std::string query = short_read(2);
  EXPECT_EQ(network.ask(query, about(1)), join(rows, " "));
  query.replace(query.find("message.id LIMIT"), 10, "toString(message.id)");
  EXPECT_THAT(network.ask(query, about(1)), ::testing::StartsWith("[1000,"));
}

TEST_P(ShortReads, ADeepChainLeadsToItsRoot) {
  SocialNetwork network(GetParam());
  network.add_post("[100]");
  network.ask("MATCH (p:Person) CREATE (p)<-[:KNOWS]-(:Person {id: 2}), (:Person {id: 3})");
  network.ask(
      "UNWIND range(101, 300) AS id MATCH (p:Person {id: id % 3 + 1}) CREATE (:Comment {id: id, "
      "creationDate: id})-[:HAS_CREATOR]->(p)");
  network.ask("MATCH (c:Comment) MATCH (m:Message {id: c.id - 1}) CREATE (c)-[:REPLY_OF]->(m)");
  EXPECT_EQ(network.ask(short_read(6), about(300)), R"([8,"Wall",1,null,null])");
  EXPECT_THAT(network.ask(short_read(2), about(3)),
              ::testing::StartsWith("[299,null,299,100,1,null,null] [296,"));
  EXPECT_EQ(network.ask(short_read(7), about(102)), "[103,null,103,2,null,null,true]");
  EXPECT_EQ(network.ask(short_read(7), about(103)), "[104,null,104,3,null,null,false]");
}

}  // namespace
}  // namespace annals::testing
