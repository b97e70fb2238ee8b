#include "cli/sandbox.hpp"
#include "harness/scratch_postgres.hpp"

namespace annals::testing {
namespace {

void make_town(Sandbox& box, const Words& flags = {}) {
  for (Words words :
       {Words{"graph", "create", "town", "--schema", source_path("tests/fixtures/graph/town.toml")},
        Words{"query", "--graph", "town", "--file",
              source_path("tests/fixtures/graph/town.cypher")}}) {
    words.insert(words.end(), flags.begin(), flags.end());
    box.ask(words);
  }
}

TEST(QueryCommand, PrintsATableJsonOrCsv) {
  Sandbox box;
  make_town(box);
  Words words{"query",   "--graph",
              "town",    "MATCH (b {id: $id}) RETURN b.age AS age, $text AS text, b.model AS model",
              "--param", "id=1",
              "--param", "text==1,\x1B[2J"};
  EXPECT_EQ(box.ask(words)["rows"], R"([[36,"=1,\u001b[2J",null]])");
  EXPECT_THAT(box.run(words).out,
              ::testing::AllOf(::testing::StartsWith("age  text"), HasSubstr("\n 36  =1,"),
                               Not(HasSubstr("\x1B"))));
  words.emplace_back("--csv");
  EXPECT_THAT(box.run(words).out, ::testing::StartsWith("age,text,model\n36,\"'=1,"));
  words.back() = "--explain";
  EXPECT_THAT(box.ask(words)["plan"], HasSubstr("INDEX"));
  EXPECT_THAT(box.run({"graph", "schema", "town"}).out,
              HasSubstr("(:Being)-[:BOSS]->(:Person), at most one"));
}

TEST(QueryCommand, RefusesAGraphThatIsMissingTakenOrBadlyNamed) {
  Sandbox box;
  make_town(box);
  const std::string schema = source_path("tests/fixtures/graph/town.toml");
  EXPECT_EQ(box.run({"--json", "query", "--graph", "twon", "RETURN 1"}).error_code(), "not_found");
  EXPECT_EQ(box.run({"--json", "graph", "create", "town", "--schema", schema}).error_code(),
            "conflict");
  EXPECT_EQ(box.run({"--json", "graph", "create", "../board", "--schema", schema}).error_code(),
            "bad_input");
}

TEST(QueryCommand, WorksOnAServerAndNeverPrintsItsPassword) {
  Sandbox box;
  bench::ScratchPostgres server({"fsync=off"});
  make_town(box, {"--db", server.url()});
  const Words count{"query", "--graph", "town", "--db", server.url(), "MATCH (n) RETURN count(*)"};
  EXPECT_EQ(box.ask(count)["rows"], "[[11]]");
  EXPECT_FALSE(exists(box.store() + "/graphs"));
  server.kill();
  const Output output = box.run(count);
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.err,
              ::testing::AllOf(HasSubstr("Connection refused"), Not(HasSubstr(server.password()))));
}

}  // namespace
}  // namespace annals::testing
