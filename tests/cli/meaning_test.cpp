// Search with the real model.
#include <fmt/core.h>

#include "cli/agent.hpp"
#include "db/database.hpp"
#include "history/index/embedding.hpp"
#include "support/models.hpp"

namespace annals::testing {
namespace {

// It shares no word with the session that answers it.
const std::string paraphrase = "customers were billed double";

struct Meaning : ::testing::Test {
  void SetUp() override {
    INSTALL_MODELS_OR_SKIP(box.store());
    box.save(box.log("charge").prompt(
        "The payment webhook charges a buyer's card twice for one purchase"));
    box.save(box.log("theme").prompt("Add a dark theme to the settings page, with a toggle"));
    box.save(box.log("pool").prompt("Raise maxIdleClients in the database connection pool"));
  }

  history::Store open_store() { return {box.store(), {}}; }

  // The session of each stored vector.
  Words vectors() {
    history::Store store = open_store();
    Words sessions;
    history::scan_vectors(
        store, [](auto) { return true; },
        [&](history::SessionId id, auto, const auto&) {
          sessions.push_back(load_session(store, id).info.id);
        });
    return sessions;
  }

  Agent box;
};

TEST_F(Meaning, FindsWhatWasSaidInOtherWords) {
  EXPECT_EQ(box.ask({"index"})["embedded"], "3");
  const Output found = box.ask({"search", paraphrase});
  EXPECT_THAT(found.each("hits", "session"), ElementsAre("charge"));
  EXPECT_EQ(found["ranking"], "meaning");
  EXPECT_EQ(found["embedded_percent"], "100");
  EXPECT_THAT(box.find({"--words", paraphrase}), IsEmpty());
  EXPECT_THAT(box.find({paraphrase, "--kind", "reply"}), IsEmpty());
  EXPECT_THAT(box.use("search", {{"query", paraphrase}}), HasSubstr("charge #1"));
}

TEST_F(Meaning, KeepsToTheWorkspace) {
  make_private_folder(box.path("other"));
  box.save(
      ClaudeLog("other", box.path("other")).prompt("Shoppers get invoiced two times for an order"));
  box.ask({"index"});
  EXPECT_THAT(box.find({paraphrase}), ElementsAre("charge:1"));
  EXPECT_THAT(box.find({paraphrase, "--all-workspaces"}),
              UnorderedElementsAre("charge:1", "other:1"));
}

TEST_F(Meaning, AnExactQueryDoesNotRunTheModel) {
  box.ask({"index"});
  for (const char* query :
       {"maxIdleClients", "\"dark theme\"", "database connection pool", "noSuchIdentifier"})
    EXPECT_EQ(box.ask({"search", query})["ranking"], "words") << query;
}

TEST_F(Meaning, ASearchDoesNotWaitAndSaysHowMuchIsCovered) {
  box.ask({"index"});
  const std::optional<File> busy = history::lock_for_embedding(box.store(), {});
  box.save(box.log("new").prompt("The dark colours of that toggle are hard to read"));
  const Output found = box.run({"search", "toggle hard dark"});
  EXPECT_THAT(found.out, ::testing::StartsWith("The dark colours"));
  EXPECT_THAT(found.err, HasSubstr("75% of the history"));
  EXPECT_EQ(box.ask({"index", "--background"})["embedded"], "0");
}

TEST_F(Meaning, AGrowingSessionEmbedsOnlyWhatIsNew) {
  ClaudeLog live = box.log("live").prompt("Explain how the exporter streams its rows");
  box.save(live);
  box.ask({"index"});
  box.save(
      live.shell("ls", "a tool's output is long enough here, and yet is never embedded")
          .reply("Now let me read the exporter's source, and then its tests:")
          .reply("It reads through a cursor, so memory stays flat however many rows there are."));
  EXPECT_EQ(box.ask({"index"})["embedded"], "1");
  EXPECT_THAT(vectors(), UnorderedElementsAre("charge", "theme", "pool", "live", "live"));
}

TEST_F(Meaning, VectorsFollowForgetRedactBackupAndRemoval) {
  box.ask({"index"});
  box.ask({"backup", box.path("copy")});
  history::Store copy(box.path("copy"), {});
  EXPECT_TRUE(history::vector_coverage(copy, history::Scope::everything()).is_complete());

  box.ask({"forget", "charge", "--yes"});
  EXPECT_THAT(vectors(), UnorderedElementsAre("theme", "pool"));
  box.configure("[[redact.rules]]\nkind = \"name\"\npattern = \"dark theme\"\n");
  box.ask({"redact", "--yes"});
  EXPECT_THAT(vectors(), ElementsAre("pool"));
  EXPECT_EQ(box.ask({"index"})["embedded"], "1");
  box.ask({"model", "remove"});
  EXPECT_THAT(vectors(), IsEmpty());
}

TEST_F(Meaning, DamagedVectorsAreFoundAndMadeAnew) {
  box.ask({"index"});
  {
    history::Store store = open_store();
    db::Transaction transaction = store.db().write();
    store.db().execute("UPDATE vectors SET body = CAST(x'00' || substr(body, 2) AS BLOB)");
    transaction.commit();
  }
  const Output found = box.run({"search", "toggle page dark"});
  EXPECT_THAT(found.out, HasSubstr("theme #1"));
  EXPECT_THAT(found.err, HasSubstr("--rebuild-index"));
  EXPECT_EQ(box.run({"doctor"}).status, 1);
  box.ask({"backup", box.path("copy")});
  box.ask({"doctor", "--rebuild-index"});
  EXPECT_EQ(box.ask({"index"})["embedded"], "3");
}

TEST_F(Meaning, ADamagedModelLeavesASearchByWords) {
  box.ask({"index"});
  File::open_to_write(own_model_file(box.store(), model::embedder, model::embedder.weights))
      .write("junk");
  const Output found = box.run({"search", "toggle page dark"});
  EXPECT_EQ(found.status, 0);
  EXPECT_THAT(found.out, HasSubstr("theme #1"));
  EXPECT_THAT(found.err, ::testing::AllOf(HasSubstr("words alone"), HasSubstr("model install")));
}

}  // namespace
}  // namespace annals::testing
