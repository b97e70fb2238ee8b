#include "cli/sandbox.hpp"
#include "history/store/store.hpp"

namespace annals::testing {
namespace {

struct Titles : ::testing::Test {
  Words titles() { return box.ask({"sessions"}).each("sessions", "title"); }
  std::string title_of(const ClaudeLog& log) {
    box.save(log);
    return std::string(box.ask({"show", log.id()}).json["session"]["title"].text());
  }

  Sandbox box;
};

TEST_F(Titles, ImproveAsALogGrowsUntilAPromptSaysSomething) {
  ClaudeLog log = box.log("a");
  EXPECT_EQ(title_of(log.prompt("<command-name>/clear</command-name>")), "(no prompt) /clear");
  EXPECT_EQ(title_of(log.prompt("9")), "9");
  EXPECT_EQ(title_of(log.reply("Item 9 is the cache")), "(reply) Item 9 is the cache");
  EXPECT_EQ(title_of(log.prompt("commit this").reply("Committed")), "commit this");
  EXPECT_EQ(title_of(log.prompt("Implement the following plan:\n\n# Plan: Bound the pool\nText")),
            "Bound the pool");
  EXPECT_EQ(title_of(log.prompt("Now rename the queue")), "Bound the pool");
  EXPECT_EQ(title_of(log.fork("b").prompt("Try another way")), "Bound the pool");
}

TEST_F(Titles, ABareCommandIsExplainedByTheNextRequest) {
  EXPECT_EQ(
      title_of(box.log("a").prompt("/review 158").prompt("yes").prompt("Is the lock needed?")),
      "/review 158 · Is the lock needed?");
}

TEST_F(Titles, TheHostsOwnWinsUnlessItIsAPlaceholder) {
  ClaudeLog log = box.log("a").prompt("Why is checkout slow?");
  EXPECT_EQ(title_of(log.raw(R"({"type":"ai-title","aiTitle":"New chat"})")),
            "Why is checkout slow?");
  EXPECT_EQ(title_of(log.raw(R"({"type":"ai-title","aiTitle":"Slow checkout"})")), "Slow checkout");
}

TEST_F(Titles, AnOlderStoreGetsThemWithoutItsLogs) {
  const ClaudeLog first = box.log("a").prompt("hi").prompt("Why is checkout slow?");
  box.save(first);
  box.save(first.fork("b").prompt("And the cart?"));
  box.ask({"index"});
  remove_tree(box.path("home/.claude"));
  {
    history::Store store(box.store(), {});
    store.db().execute("UPDATE sessions SET first_prompt = 'hi'");
    store.set("conclusions", 0);
  }
  EXPECT_THAT(titles(), ElementsAre("Why is checkout slow?", "Why is checkout slow?"));
}

TEST_F(Titles, AreCutAnewWhenARuleRedactsTheirEnd) {
  box.save(box.log("a").prompt("hi").prompt(std::string(90, 'w') + " ZEBU-123456789"));
  EXPECT_THAT(titles(), ElementsAre(HasSubstr("ZEBU-1")));
  box.configure("[[redact.rules]]\npattern = 'ZEBU-\\d{9}'");
  box.ask({"redact", "--yes"});
  EXPECT_THAT(titles(), ElementsAre(HasSubstr("w [redact")));
  EXPECT_THAT(box.store_contents(), Not(HasSubstr("ZEBU-1")));
}

TEST_F(Titles, HoldNothingOfAForgottenSession) {
  const ClaudeLog first = box.log("a").prompt("hi").prompt("Price the walrus merger");
  box.save(first);
  box.ask({"index"});
  box.ask({"forget", "a", "--yes"});
  EXPECT_EQ(title_of(first.fork("b").prompt("ok").prompt("Sort the list")), "Sort the list");
}

}  // namespace
}  // namespace annals::testing
