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
  EXPECT_THAT(box.ask(words)["plan"], HasSubstr("seek (b) by id"));
  EXPECT_THAT(box.ask({"query", "--graph", "town", "--explain",
                       "MATCH (p:Person {id: 1}) RETURN p.name"})["plan"],
              HasSubstr("INDEX"));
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

TEST(QueryCommand, CsvTellsAnEmptyTextFromANull) {
  Sandbox box;
  EXPECT_EQ(box.run({"query", "--csv", "RETURN '' AS a, null AS b"}).out, "a,b\n\"\",\n");
}

// Runs each command with `flags`, which choose the database.
void expect_a_whole_life_cycle(Sandbox& box, const Words& flags) {
  const auto run = [&](Words words) {
    words.insert(words.end(), flags.begin(), flags.end());
    words.emplace_back("--json");
    return box.run(words);
  };
  EXPECT_EQ(run({"graph", "list"})["graphs"], "[]");
  make_town(box, flags);
  const std::string grown =
      box.write("grown.toml", read_fixture("graph/town.toml") +
                                  "[nodes.Aa]\nkey = 'id'\nproperties.id = 'text'\n");
  EXPECT_EQ(run({"graph", "create", "other", "--schema", grown}).status, 0);
  EXPECT_EQ(run({"graph", "alter", "town", "--schema", grown}).status, 0);
  EXPECT_EQ(run({"query", "--graph", "town", "CREATE (a:Aa {id: 'x'}) DELETE a"}).status, 0);
  EXPECT_THAT(run({"graph", "list"}).each("graphs", "nodes"), ElementsAre("0", "11"));

  for (const char* verb : {"purge", "drop"}) {
    EXPECT_EQ(run({"graph", verb, "town"}).error_code(), "refused");
    EXPECT_EQ(run({"graph", verb, "town", "--dry-run"})["dry_run"], "true");
    EXPECT_EQ(run({"graph", verb, "twon", "--yes"}).error_code(), "not_found");
  }
  EXPECT_EQ(run({"graph", "purge", "town", "--yes"})["past_rows"], "1");
  EXPECT_THAT(run({"graph", "list"}).each("graphs", "past_rows"), ElementsAre("0", "0"));
  EXPECT_EQ(run({"graph", "drop", "town", "--yes"}).status, 0);
  EXPECT_THAT(run({"graph", "list"}).each("graphs", "name"), ElementsAre("other"));
  make_town(box, flags);
}

TEST(GraphCommands, ListAlterPurgeAndDropAndAskBeforeTheyDestroy) {
  Sandbox box;
  expect_a_whole_life_cycle(box, {});
  const bench::ScratchPostgres server({"fsync=off"});
  expect_a_whole_life_cycle(box, {"--db", server.url()});
}

TEST(GraphCommands, ADamagedGraphIsListedAndCanBeDropped) {
  Sandbox box;
  box.write("home/.local/share/annals/graphs/torn.db", std::string(8192, 'x'));
  const Output listed = box.ask({"graph", "list"});
  EXPECT_THAT(listed.each("graphs", "name"), ElementsAre("torn"));
  box.ask({"graph", "drop", "torn", "--yes"});
  EXPECT_FALSE(exists(box.store() + "/graphs/torn.db"));
}

}  // namespace
}  // namespace annals::testing
