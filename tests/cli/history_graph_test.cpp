#include "base/text.hpp"
#include "cli/sandbox.hpp"
#include "history/store/block.hpp"
#include "history/store/store.hpp"

namespace annals::testing {
namespace {

ClaudeLog log_of_work(const Sandbox& box) {
  ClaudeLog log = box.log("a");
  log.prompt("build it")
      .shell("make walrus", "error: walrus is not defined", true)
      .call("e", "Edit", R"({"file_path":")" + box.project() + R"(/walrus.c"})")
      .result("e", "ok");
  return log;
}

std::string names_in_graph(Sandbox& box) {
  return box.ask({"query",
                  "MATCH (c:ToolCall)-[:RAN|FAILED_WITH|EDITED]->(x) "
                  "RETURN c.seq, coalesce(x.text, x.path) AS name ORDER BY c.seq, name"})["rows"];
}

constexpr const char* names_of_work =
    R"([[2,"error: walrus is not defined"],[2,"make walrus"],[4,"walrus.c"]])";

void change_store(const Sandbox& box, std::string_view sql) {
  history::Store store(box.store(), {});
  db::Transaction transaction = store.db().write();
  store.db().execute(sql);
  transaction.commit();
}

TEST(HistoryGraph, FilesCommandsAndErrorsAreAnsweredWithoutReadingAnEvent) {
  Sandbox box;
  box.save(log_of_work(box));
  box.ask({"index"});
  change_store(box, "DELETE FROM block_bodies");
  EXPECT_EQ(names_in_graph(box), names_of_work);
}

TEST(HistoryGraph, ReadsTheEventsWhereItsSummaryIsMissingOutdatedOrDamaged) {
  for (const char* harm : {"DELETE FROM block_steps", "UPDATE block_steps SET version = 0",
                           "UPDATE block_steps SET body = substr(body, 1, length(body) - 1)"}) {
    Sandbox box;
    box.save(log_of_work(box));
    box.ask({"index"});
    change_store(box, harm);
    EXPECT_EQ(names_in_graph(box), names_of_work) << harm;
  }
}

TEST(HistoryGraph, APersonsRefusalIsNoError) {
  Sandbox box;
  box.save(box.log("a").prompt("go").shell(
      "rm -r build",
      "The user doesn't want to proceed with this tool use. The tool use was rejected.", true));
  EXPECT_EQ(names_in_graph(box), R"([[2,"rm -r build"]])");
}

TEST(HistoryGraph, JoinsACallToAResultInALaterBlock) {
  Sandbox box;
  ClaudeLog log = box.log("a");
  log.prompt("go").call("slow", "Bash", R"({"command":"make"})");
  for (std::size_t turn = 0; turn < history::block_slots; ++turn) log.shell("true", "ok");
  box.save(log.result("slow", "error: no rule to make it", true));
  EXPECT_EQ(box.ask({"query",
                     "MATCH (c {failed: true})-[:FAILED_WITH]->(e) RETURN c.seq, e.text"})["rows"],
            R"([[2,"error: no rule to make it"]])");
}

TEST(HistoryGraph, FollowsAGrowingLogAndKeepsNothingRedactedOrForgotten) {
  Sandbox box;
  ClaudeLog log = log_of_work(box);
  box.save(log);
  EXPECT_EQ(names_in_graph(box), names_of_work);
  box.save(log.shell("feed narwhal", "fed"));
  EXPECT_THAT(names_in_graph(box), HasSubstr(R"([6,"feed narwhal"])"));

  box.configure("[[redact.rules]]\npattern = \"walrus\"\n");
  box.ask({"redact", "--yes"});
  EXPECT_THAT(names_in_graph(box), ::testing::AllOf(HasSubstr("make "), Not(HasSubstr("walrus"))));
  EXPECT_FALSE(contains(box.store_contents(), "walrus"));

  box.ask({"forget", "a", "--yes"});
  EXPECT_EQ(names_in_graph(box), "[]");
  EXPECT_FALSE(contains(box.store_contents(), "narwhal"));
}

}  // namespace
}  // namespace annals::testing
