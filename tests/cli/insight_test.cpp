#include <fmt/core.h>
#include <array>

#include "cli/shop.hpp"

namespace annals::testing {
namespace {

TEST(Story, AFixCrossesHostsAndATaskIsDoneOnlyWhenTested) {
  Shop shop;
  shop.save_codex_fix();
  shop.ask({"index"});
  const std::string told =
      shop.fail_with(fmt::format("Exit code 1\n/new/place/price.js:99\n{}", cents_error));
  EXPECT_THAT(told,
              ::testing::AllOf(HasSubstr("edited src/price.js"), HasSubstr("ran npm install money"),
                               HasSubstr("history"), Not(HasSubstr("IGNORE"))));
  EXPECT_THAT(shop.fail_with(cents_error), Not(HasSubstr("npm install")));

  shop.set_answer("stock", 2);  // Before the claim, and so not of the task.
  shop.as("lead", {"task", "add", "Round prices"});
  shop.as("s1", {"task", "claim", "1"});
  shop.save(shop.session.prompt("Round half up")
                .call("e", "Edit", edit_of(shop.project() + "/src/price.js"))
                .result("e", "done"));
  shop.set_answer("price", 0);
  shop.as("s1",
          {"fact", "add", "Half up, as the invoice does", "--kind", "decision", "--task", "1"});
  shop.as("s1", {"fact", "add", "It works, believe me", "--task", "1"});
  shop.as("s1", {"task", "submit", "1"});
  const auto refusal = [&] { return shop.as("lead", {"task", "accept", "1"}).error_code(); };
  EXPECT_EQ(refusal(), "evidence_missing");
  EXPECT_EQ(shop.as("s1", {"task", "verify", "1"}).status, 1);
  EXPECT_EQ(refusal(), "evidence_missing");
  shop.set_answer("price", 2);
  EXPECT_EQ(shop.as("s1", {"task", "verify", "1"}).json["receipt"]["tests"].to_json(),
            R"(["test/price.test.js"])");
  shop.set_answer("price", 3);
  EXPECT_EQ(refusal(), "stale_receipt");
  shop.git(shop.project(), {"commit", "-qm", "Round", "src/price.js"});
  EXPECT_EQ(shop.as("s1", {"task", "verify", "1"}).json["receipt"]["tests"].to_json(),
            R"(["test/price.test.js"])");
  EXPECT_EQ(refusal(), "");

  const Output why = shop.ask({"why", "src/price.js"});
  EXPECT_THAT(why.each("sessions", "prompt"),
              ElementsAre("Round half up", "Prices must be in cents"));
  EXPECT_THAT(why.each("tasks", "title"), ElementsAre("Round prices"));
  EXPECT_THAT(why.each("decisions", "text"), ElementsAre("Half up, as the invoice does"));
  EXPECT_THAT(why.each("commits", "subject"), ::testing::IsSupersetOf({"Cents", "Round"}));
  EXPECT_EQ(why["tests"], R"(["test/price.test.js"])");
}

TEST(Verify, ATaskWithoutCodeChangesNeedsNoReceiptAndAWaiverServes) {
  Shop shop;
  for (const char* id : {"1", "2"}) {
    for (const Words& words : {Words{"task", "add", "T"},
                               {"task", "claim", id},
                               {"fact", "add", "seen", "--task", id},
                               {"task", "submit", id}})
      shop.as("lead", words);
  }
  shop.write("project/README.md", "Words");
  EXPECT_EQ(shop.as("lead", {"task", "accept", "1"}).status, 0);
  shop.set_answer("price", 2);
  EXPECT_EQ(shop.as("lead", {"task", "accept", "2"}).status, 1);
  EXPECT_EQ(shop.as("lead", {"task", "accept", "2", "--waive", "urgent"}).status, 0);
}

TEST(Verify, ATaskCannotSlipPastItsTests) {
  const std::vector<std::function<void(Shop&)>> before_submitting{
      [](Shop& shop) {
        shop.write("project/annals.toml", "impact.ignore = ['src', 'annals.toml']");
      },
      [](Shop& shop) { shop.git(shop.project(), {"rm", "-qr", "test", "package.json"}); },
      [](Shop& shop) {
        shop.git(shop.project(), {"checkout", "-qb", "side"});
        shop.git(shop.project(), {"commit", "-qam", "Break"});
      }};
  for (const auto& trick : before_submitting) {
    Shop shop;
    for (const Words& words : {Words{"task", "add", "T"},
                               {"task", "claim", "1"},
                               {"fact", "add", "seen", "--task", "1"}})
      shop.as("lead", words);
    shop.set_answer("price", 0);
    trick(shop);
    shop.as("lead", {"task", "submit", "1"});
    shop.git(shop.project(), {"checkout", "-q", "main"});
    EXPECT_EQ(shop.as("lead", {"task", "accept", "1"}).error_code(), "evidence_missing");
    shop.as("lead", {"task", "verify", "1"});
    EXPECT_EQ(shop.as("lead", {"task", "accept", "1"}).status, 1);
  }
}

TEST(StopHook, NamesTestsNotRunSinceTheLastEditOnce) {
  Shop shop("untested = true\n");
  shop.session.shell("npm test", "ok")
      .call("a", "Edit", edit_of(shop.project() + "/src/price.js"))
      .result("a", "")
      .call("b", "Edit", edit_of(shop.project() + "/src/stock.js"))
      .result("b", "")
      .shell("pytest --version; git commit -m 'x; npm test'", "")
      .shell("npm test", "The user rejected it", true)
      .shell("node --test test/stock.test.js 2>&1 | tail", "ok");
  EXPECT_THAT(shop.hook("Stop"),
              ::testing::AllOf(HasSubstr(R"("decision":"block")"), HasSubstr("price.test.js"),
                               Not(HasSubstr("stock.test.js"))));
  EXPECT_EQ(shop.hook("Stop"), "");
  shop.session.call("c", "Edit", edit_of(shop.project() + "/src/price.js"))
      .result("c", "")
      .shell("cd . && npm --silent t # all", "ok")
      .call("m", "Edit", edit_of("NOTES.md"))
      .result("m", "");
  EXPECT_EQ(shop.hook("Stop"), "");
  shop.configure("[hooks]\nimport = false\n");
  shop.session.call("d", "Edit", edit_of(shop.project() + "/src/price.js")).result("d", "");
  EXPECT_EQ(shop.hook("Stop"), "");
}

TEST(HistoryGraph, EachQueryInTheManualGivesItsAnswerOnTheDemo) {
  Sandbox box;
  std::string manual = read_whole(source_path("docs/graph.md"));
  manual = manual.substr(manual.find("```cypher\n") + 10);
  manual = manual.substr(0, manual.find("```")) + "\n";
  for (const char* first_row :
       {R"(["src/db/metrics.ts",2])", R"(["Error: timeout exceeded when trying to connect",2])",
        R"(["npm run load -- --scenario checkout --duration 3m",1])",
        R"(["src/db/transaction.ts",1])", R"(["Checkout starts returning 500s about two",12])",
        R"(["claude","Bash",7,2])", R"(["2ff80e91-59b5-4770-8ce4-3f0f74e6e247","codex"])", "[1,2,",
        R"(["Add a dashboard panel for the pool","Alert before the pool runs dry","submitted"])",
        R"(["src/db/pool.ts","Keep the pool at 10)"}) {
    const std::string query = manual.substr(0, manual.find("\n\n"));
    manual.erase(0, query.size() + 2);
    EXPECT_THAT(box.ask({"--demo", "query", query}).json["rows"].first_item().to_json(),
                ::testing::StartsWith(first_row))
        << query;
  }
  EXPECT_EQ(manual, "");
}

TEST(HistoryGraph, KeepsToTheWorkspaceAndCannotBeWritten) {
  Agent agent;
  agent.save(agent.session.prompt("ours"));
  agent.save(ClaudeLog("other", "/other/project").prompt("theirs"));
  EXPECT_EQ(agent.ask({"query", "MATCH (:Session)-->(p:Prompt) RETURN p.id, p.text"})["rows"],
            R"([["s1#1","ours"]])");
  EXPECT_THAT(
      agent.use("query", {{"text", "MATCH (p:Prompt {id: $id}) RETURN p"}, {"param", {"id=s1#1"}}}),
      HasSubstr("ours"));
  EXPECT_THAT(agent.use("query", {{"text", "MATCH (p) DETACH DELETE p"}}),
              HasSubstr("can only be read"));
}

TEST(StatusReport, ShowsTheWorkspaceAndWhatToTryNext) {
  Sandbox box;
  EXPECT_THAT(box.run({}).out,
              ::testing::AllOf(HasSubstr("0 sessions"), HasSubstr("annals --demo")));
  EXPECT_THAT(box.run({"--demo"}).out,
              ::testing::AllOf(HasSubstr("7 sessions, 4 pending tasks, 2 open blockers"),
                               HasSubstr("5 of 7 sessions; annals --demo sessions"),
                               HasSubstr("catalog import"), HasSubstr("why PATH")));
}

}  // namespace
}  // namespace annals::testing
