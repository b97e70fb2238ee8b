// Search with the real model on a team's server, with pgvector and without.
#include "cli/team.hpp"
#include "support/models.hpp"

namespace annals::testing {
namespace {

const std::string billed_double = "customers were billed double";
const std::string charged_twice =
    "The payment webhook charges a buyer's card twice for one purchase";

struct TeamMeaning : ::testing::Test {
  void SetUp() override {
    const std::string programs(Environment::of_process().get("ANNALS_TEST_PGVECTOR"));
    if (!exists(programs + "/initdb"))
      GTEST_SKIP() << "ANNALS_TEST_PGVECTOR names no folder of PostgreSQL's programs with pgvector";
    server = std::make_unique<bench::ScratchPostgres>(std::vector<std::string>(), programs);
    server->add_role("bob");
    ann = std::make_unique<Member>(server->url(), "git@example.com:acme/shop.git");
    bob = std::make_unique<Member>(server->url("bob"), "git@example.com:acme/shop.git");
    INSTALL_MODELS_OR_SKIP(ann->store());
    INSTALL_MODELS_OR_SKIP(bob->store());
    ASSERT_EQ(ann->ask({"team", "init"})["vectors"], "true");
    ann->ask({"team", "grant", "bob", "--write"});
    ann->save(ann->log("charge").prompt(charged_twice));
    bob->save(bob->log("theme").prompt("Add a dark theme to the settings page, with a toggle"));
    for (Member* member : {ann.get(), bob.get()}) {
      member->ask({"index"});
      member->ask({"team", "push"});
    }
  }

  [[nodiscard]] std::string passages() const {
    return server->run("SELECT count(*) FROM annals_data.passages");
  }

  std::unique_ptr<bench::ScratchPostgres> server;
  std::unique_ptr<Member> ann;
  std::unique_ptr<Member> bob;
};

TEST_F(TeamMeaning, AMemberFindsWhatAnotherSaidInOtherWords) {
  const Output found = bob->ask({"search", billed_double});
  EXPECT_THAT(found.each("hits", "session"), ElementsAre("charge"));
  EXPECT_EQ(found["ranking"], "meaning");
  EXPECT_EQ(found["embedded_percent"], "100");
  EXPECT_THAT(ann->ask({"team", "push"}).each("workspaces", "blocks_with_vectors"),
              ElementsAre("0"));
}

TEST_F(TeamMeaning, VectorsGoWithTheirTextAndComeWithALaterPush) {
  ASSERT_EQ(passages(), "2");
  ann->ask({"forget", "charge", "--yes"});
  EXPECT_EQ(passages(), "1");

  bob->configure("[[redact.rules]]\nkind = \"name\"\npattern = \"dark theme\"\n");
  bob->ask({"redact", "--yes"});
  bob->ask({"team", "push"});
  EXPECT_EQ(passages(), "0");
  EXPECT_THAT(bob->run({"search", "toggle page settings"}).err, HasSubstr("0% of the history"));
  bob->ask({"index"});
  bob->ask({"team", "push"});
  EXPECT_EQ(passages(), "1");
}

TEST_F(TeamMeaning, NoVectorIsSentForTextThatAnotherMemberRedacted) {
  bob->configure("[[redact.rules]]\nkind = \"name\"\npattern = \"webhook\"\n");
  bob->save(bob->log("charge").prompt(charged_twice));
  bob->ask({"redact", "--yes"});
  bob->ask({"team", "push"});
  ann->ask({"team", "push"});
  EXPECT_EQ(server->run("SELECT count(*) FROM annals_data.vectors v JOIN annals_data.sessions s ON "
                        "s.id = v.session WHERE name = 'charge'"),
            "0");
}

TEST_F(TeamMeaning, ARoleWithoutAGrantSeesNoVectors) {
  server->add_role("eve");
  EXPECT_EQ(server->run("SET SESSION AUTHORIZATION eve; SELECT count(*) FROM annals_data.passages"),
            "0");
}

using TeamWithoutVectors = TeamTest;

TEST_F(TeamWithoutVectors, TheModelReranksAndSaysSo) {
  INSTALL_MODELS_OR_SKIP(ann.store());
  server.run(
      "DROP EXTENSION IF EXISTS vector CASCADE; DROP TABLE IF EXISTS annals_data.vectors CASCADE");
  ann.save(ann.log("charge").prompt(charged_twice));
  ann.ask({"index"});
  ann.ask({"team", "push"});
  const Output found = ann.run({"search", "twice card webhook"});
  EXPECT_THAT(found.out, HasSubstr("charge #1"));
  EXPECT_THAT(found.err, HasSubstr("lacks pgvector"));
}

}  // namespace
}  // namespace annals::testing
