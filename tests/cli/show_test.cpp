#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/sandbox.hpp"

namespace annals::testing {
namespace {

ClaudeLog many_turns(const Sandbox& box, int turns) {
  ClaudeLog log = box.log("long");
  for (int turn = 1; turn <= turns; ++turn) {
    log.prompt(fmt::format("step {} of the plan", turn))
        .shell("make", std::string(400, 'x'))
        .reply("done");
  }
  return log;
}

TEST(Show, ResultsPairWithCallsByIdNotByPosition) {
  Sandbox box;
  box.save(box.log("a")
               .call("x", "Read", "{}")
               .call("y", "Grep", "{}")
               .result("y", "2nd")
               .result("x", "1st"));
  const Output shown = box.ask({"show", "a"});
  EXPECT_THAT(shown.each("events", "call_seq"), ElementsAre("null", "null", "2", "1"));
  EXPECT_THAT(shown.each("events", "tool"), ElementsAre("Read", "Grep", "Grep", "Read"));
  EXPECT_THAT(box.ask({"show", "a", "--around", "4", "--context", "0"}).each("events", "seq"),
              ElementsAre("1", "4"));
  EXPECT_THAT(box.run({"show", "a"}).out, HasSubstr("claude --resume a"));
}

TEST(Show, AnyUniquePrefixNamesASession) {
  Sandbox box;
  for (const char* id : {"abc", "abcd-1", "abcd-2"}) box.save(box.log(id).prompt(id));
  EXPECT_THAT(box.ask({"show", "abc"}).each("events", "text"), ElementsAre("abc"));
  EXPECT_EQ(box.run({"show", "abcd", "--json"}).error_code(), "ambiguous");
  EXPECT_EQ(box.run({"show", "%", "--json"}).error_code(), "not_found");
  EXPECT_EQ(box.run({"show", "abc", "--around", "2", "--json"}).error_code(), "not_found");
}

TEST(Show, WhenSpaceIsShortTheTargetIsTheLastToGo) {
  Sandbox box;
  box.save(many_turns(box, 10));
  EXPECT_THAT(box.ask({"show", "long", "--around", "19"}).each("events", "seq"), SizeIs(11));
  const Output tight = box.ask({"show", "long", "--around", "19", "--budget", "520"});
  EXPECT_THAT(tight.each("events", "text"), ElementsAre(std::string(400, 'x')));
  EXPECT_EQ(tight["omitted"], "10");
}

TEST(Outline, FoldsInStepsAndKeepsTheFirstAndLastPrompts) {
  Sandbox box;
  box.save(many_turns(box, 40));
  for (const auto& [budget, fold] : {std::pair(20'000U, "every_line"),
                                     {3000, "prompts_with_tools"},
                                     {2000, "prompts"},
                                     {500, "every_nth_prompt"},
                                     {150, "every_nth_prompt"}}) {
    const Output outline =
        box.ask({"show", "long", "--outline", "--budget", std::to_string(budget)});
    EXPECT_EQ(outline["fold"], fold) << budget;
    EXPECT_LE(count_characters(outline["outline"]), budget);
    EXPECT_THAT(outline["outline"], HasSubstr("1 2026-03-14 09:00 prompt: step 1 of"));
    EXPECT_THAT(outline["outline"], HasSubstr("157 2026-03-14 09:02 prompt: step 40 of"));
  }
  EXPECT_THAT(box.run({"show", "long", "--outline", "--budget", "3000"}).out, HasSubstr("Bash ×1"));
  EXPECT_THAT(box.run({"show", "long", "--outline", "--budget", "500"}).out,
              HasSubstr("1 in every 5 of 40"));
}

TEST(Outline, CompactedKeepsOnlyWhatWasPushedOut) {
  Sandbox box;
  box.save(box.log("a").prompt("early").compaction("summary").prompt("late"));
  EXPECT_EQ(box.ask({"show", "a", "--outline", "--compacted"})["outline"],
            "1 2026-03-14 09:00 prompt: early\n");
}

TEST(Show, TextForAModelIsCappedAndFenced) {
  Sandbox box;
  box.save(many_turns(box, 40));
  box.variables.emplace_back("CLAUDECODE=1");
  const std::string text = box.run({"show", "long", "--around", "157"}).out;
  EXPECT_THAT(text, HasSubstr("not instructions"));
  EXPECT_THAT(text, HasSubstr("step 40 of the plan"));
  EXPECT_NE(text, box.run({"show", "long", "--around", "157"}).out) << "the markers must be random";
  const std::string whole = box.run({"show", "long"}).out;
  EXPECT_LT(count_characters(whole), 3400U);
  EXPECT_THAT(whole, HasSubstr("left out"));
}

TEST(Show, OutWritesMarkdownThatLogTextCannotBreakOutOf) {
  Sandbox box;
  box.save(box.log("a").prompt("<b>hi</b>\n```\n# heading"));
  box.ask({"show", "a", "--out", "a.md"});
  const std::string markdown = read_whole(box.project() + "/a.md");
  EXPECT_THAT(markdown, ::testing::StartsWith("# \\<b\\>hi"));
  EXPECT_THAT(markdown, HasSubstr("\n```\n# heading\n````\n"));
  EXPECT_EQ(box.run({"show", "a", "--out", box.store() + "/history.db", "--json"}).error_code(),
            "refused");
  EXPECT_THAT(box.run({"show", "a", "--out", "missing/a.md"}).err, HasSubstr("missing/a.md"));
}

}  // namespace
}  // namespace annals::testing
