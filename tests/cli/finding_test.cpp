// What a search finds besides the words as they were typed.
#include "cli/sandbox.hpp"

namespace annals::testing {
namespace {

TEST(Spelling, AMisspeltWordFindsItsNeighbourAndTheAnswerSaysSo) {
  Sandbox box;
  box.save(box.log("a").prompt("the migrations broke parseTranscriptLine"));
  for (const char* typed : {"migratoins", "migrtions", "miggrations", "migrstions"})
    EXPECT_THAT(box.ask({"search", typed}).each("corrections", "meant"), ElementsAre("migrations"))
        << typed;
  EXPECT_THAT(
      box.run({"search", "parseTranscirptLine"}).out,
      ::testing::AllOf(HasSubstr(R"(this is for "parseTranscriptLine")"), HasSubstr("a #1")));
  EXPECT_THAT(box.find({"\"migratoins broke\""}), IsEmpty());
  EXPECT_THAT(box.ask({"search", "migration"}).each("corrections", "meant"), IsEmpty());
}

TEST(Spelling, SuggestsNothingForgottenRedactedOrFromAnotherWorkspace) {
  Sandbox box;
  make_private_folder(box.path("other"));
  box.save(box.log("gone").prompt("the walruses"));
  box.save(box.log("kept").prompt("the pelicans and the narwhals"));
  box.save(ClaudeLog("other", box.path("other")).prompt("the flamingos"));
  const auto meant = [&] {
    return box.ask({"search", "walrusse pelicnas narwhlas flamnigos"}).each("corrections", "meant");
  };
  EXPECT_THAT(meant(), ElementsAre("walruses", "pelicans", "narwhals"));
  box.ask({"forget", "gone", "--yes"});
  box.configure("[[redact.rules]]\nkind = \"name\"\npattern = \"pelicans\"\n");
  box.ask({"redact", "--yes"});
  EXPECT_THAT(meant(), ElementsAre("narwhals"));
}

TEST(Spelling, CorrectsOnlyTheWordItNamesAndNoneThatIsLikelyMeant) {
  Sandbox box;
  box.save(box.log("a").prompt("read the reports").prompt("the export").prompt("the planet"));
  EXPECT_THAT(box.find({"reports", "eport"}), UnorderedElementsAre("a:1", "a:2"));
  EXPECT_THAT(box.ask({"search", "bread"}).each("corrections", "meant"), IsEmpty());
  box.ask({"task", "add", "Water the plant"});
  const Output found = box.ask({"search", "plant"});
  EXPECT_THAT(found.each("corrections", "meant"), IsEmpty());
  EXPECT_THAT(found.each("board", "label"), ElementsAre("task 1, open"));
}

// A board's id is a hash of its folder, and half of those are stored as negative numbers.
TEST(Finding, TheBoardIsSearchedInAnyFolderAndWithoutAccents) {
  Sandbox box;
  for (char name = 'a'; name <= 'p'; ++name) {
    box.folder = box.path(std::string(1, name));
    make_private_folder(box.folder);
    box.ask({"task", "add", "Café menu"});
    EXPECT_EQ(box.ask({"search", "cafe"}).each("board", "label").size(), 1U);
  }
}

TEST(Finding, HitsAreGroupedUnderTheirSessionsTitle) {
  Sandbox box;
  box.save(box.log("a").prompt("Bound the pool").reply("The pool holds ten now."));
  box.save(box.log("b").prompt("Tidy up").reply("The pool was left alone."));
  const std::string text = box.run({"search", "pool"}).out;
  EXPECT_THAT(text, ::testing::StartsWith("Bound the pool  claude · 2026-03-14"));
  EXPECT_LT(text.find("a #2"), text.find("Tidy up"));
  EXPECT_THAT(box.ask({"search", "pool"}).each("sessions", "id"), ElementsAre("a", "b"));
}

TEST(Finding, TheBoardIsSearchedToo) {
  Sandbox box;
  box.ask({"task", "add", "Retry failed webhooks"});
  box.ask({"task", "add", "Something else"});
  box.ask({"fact", "add", "Retrying a webhook twice is enough", "--task=1", "--kind=decision",
           "--confidence=refuted"});
  EXPECT_THAT(box.ask({"search", "webhook retries"}).each("board", "label"),
              UnorderedElementsAre("task 1, open", "decision 1, refuted"));
  EXPECT_THAT(box.ask({"search", "webhook", "--kind=prompt"}).each("board", "label"), IsEmpty());
  box.folder = box.path("home");
  EXPECT_THAT(box.ask({"search", "webhook"}).each("board", "label"), IsEmpty());
}

TEST(Finding, ASessionsIdFindsIt) {
  Sandbox box;
  box.save(box.log("3f9a71c2-aaaa").prompt("the one"));
  box.save(box.log("b").prompt("see 3f9a71c2 for that"));
  EXPECT_THAT(box.find({"3f9a71c2"}), ElementsAre("3f9a71c2-aaaa:1", "b:1"));
  EXPECT_THAT(box.find({"3F9A71C2"}), ::testing::Contains("3f9a71c2-aaaa:1"));
}

TEST(Finding, FiltersAloneListEvents) {
  Sandbox box;
  box.save(box.log("a")
               .prompt("old")
               .at(format_time(now()))
               .prompt("one")
               .reply("no")
               .prompt("two")
               .prompt("three"));
  EXPECT_THAT(box.find({"--kind", "prompt", "--since", "Monday"}),
              ElementsAre("a:2", "a:4", "a:5"));
  EXPECT_EQ(box.run({"--json", "search"}).error_code(), "usage");
}

}  // namespace
}  // namespace annals::testing
