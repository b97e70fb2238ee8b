#include "cli/edited.hpp"
#include "cli/shop.hpp"

namespace annals::testing {
namespace {

TEST(Why, FollowsAFileAcrossWorktreesAndSkipsNamesakesAndFailedEdits) {
  Shop shop;
  shop.git(shop.project(), {"worktree", "add", "-q", shop.path("side")});
  int day = 0;
  for (const auto& [id, cwd, file] : std::vector<std::array<std::string, 3>>{
           {"side", shop.path("side"), "/src/price.js"},
           {"gone", shop.project() + "/.claude/worktrees/x", "/src/price.js"},
           {"namesake", shop.project(), "/lib/price.js"},
           {"failed", shop.project(), "/src/price.js"}})
    shop.save(ClaudeLog(id, cwd, fmt::format("2026-03-0{}T00:00:00Z", ++day))
                  .prompt("first")
                  .prompt("for " + id)
                  .call(id, "Edit", edit_of(cwd + file))
                  .result(id, "", id == "failed")
                  .prompt("later"));
  shop.folder += "/src";
  EXPECT_THAT(shop.ask({"why", "price.js"}).each("sessions", "prompt"),
              ElementsAre("for gone", "for side"));
}

// Two sessions wrote a file, and each one's work was committed. A person added the last line.
struct TwoCommits : Edited {
  TwoCommits() {
    created_by("a", "src/ledger.py", open_line + read_line + return_line);
    put("src/ledger.py", open_line + read_line + return_line);
    commit("Open the ledger");
    ClaudeLog second = begin("b", "Why is the *report* out of order, @finance?");
    second.reply("Entries come back as they were inserted.\n\nShall I sort them by booking date?")
        .prompt("yes")
        .reply("Sorting once on opening serves every report.");
    save(edit(second, "src/ledger.py", read_line, read_line + sort_line));
    put("src/ledger.py", ledger + "print('typed by a person')\n");
    commit("Sort the entries");
  }

  Words sessions(const std::string& subject) {
    return ask({"why", subject}).each("sessions", "id");
  }
};

TEST(Why, TakesALineARangeAFolderANameOrACommit) {
  TwoCommits box;
  EXPECT_THAT(box.sessions("src/ledger.py:3"), ElementsAre("b"));
  EXPECT_THAT(box.sessions("src/ledger.py:3:14:"), ElementsAre("b"));
  EXPECT_THAT(box.sessions("ledger.py:1-2"), ElementsAre("a"));
  EXPECT_THAT(box.sessions("src/ledger.py:5"), IsEmpty());
  EXPECT_THAT(box.ask({"why", "src/ledger.py:5"}).each("commits", "subject"),
              ElementsAre("Sort the entries"));
  for (const char* subject : {"ledger.py", "src", "src/", "."})
    EXPECT_THAT(box.sessions(subject), ElementsAre("b", "a")) << subject;
  EXPECT_THAT(box.sessions("HEAD~1"), ElementsAre("a"));
  EXPECT_THAT(box.sessions("HEAD~1..HEAD"), ElementsAre("b"));
  EXPECT_EQ(box.ask({"why", "HEAD"})["lines"], R"({"total":2,"by_agents":1})");
}

TEST(Why, SaysWhenAPathMatchesNothingOrSeveralFiles) {
  TwoCommits box;
  box.put("old/ledger.py", "");
  const auto code = [&](const char* subject) {
    return box.run({"--json", "why", subject}).error_code();
  };
  EXPECT_EQ(code("src/legder.py"), "not_found");
  EXPECT_EQ(code("ledger.py"), "ambiguous");
  EXPECT_EQ(code("src/ledger.py:9"), "bad_input");
  remove_tree(box.project() + "/src");
  EXPECT_THAT(box.sessions("src/ledger.py"), ElementsAre("b", "a"));
}

TEST(Why, GivesTheProposalThePlansHeadingAndTheExplanation) {
  TwoCommits box;
  ClaudeLog planned = box.begin(
      "c", "Implement the following plan:\n\n# Plan: Audit the ledger\n\n## Context\nWords");
  box.save(box.edit(planned, "src/ledger.py", "x", "y"));
  EXPECT_THAT(box.run({"why", "src/ledger.py"}).out,
              ::testing::AllOf(HasSubstr("plan    Audit the ledger\n"),
                               HasSubstr("asked   Why is the *report*"),
                               HasSubstr("Shall I sort them by booking date?"),
                               HasSubstr("agent   Sorting once"), Not(HasSubstr("Context"))));
  EXPECT_THAT(box.run({"why", "HEAD", "--markdown"}).out,
              ::testing::AllOf(HasSubstr("1 of its 2 added lines (50%)"),
                               HasSubstr(R"(\*report\*)"), Not(HasSubstr("@finance"))));
}

TEST(Why, TiesEachCommitToItsEditsAndListsOnlyRealOnes) {
  TwoCommits box;
  ClaudeLog log = box.begin("c", "Change the currency");
  box.edit(log, "src/ledger.py", "EUR", "CHF_ONLY")
      .shell("npm start", "[worker 1234567] listening")
      .shell("git commit -m words README.md", "[main 7654abc] Of another file")
      .shell("git add src", "")
      .shell("git commit -m Francs", "[main abc9876] Squashed since");
  box.save(log);
  const Output why = box.ask({"why", "src/ledger.py"});
  Words commits;
  for (const json::Value commit : why.json["commits"].items())
    commits.push_back(fmt::format("{}: {}", commit["subject"].text(), commit["session"].text()));
  EXPECT_THAT(commits, UnorderedElementsAre("Open the ledger: a", "Sort the entries: b",
                                            "Squashed since: c"));
  EXPECT_THAT(box.sessions("abc9876"), ElementsAre("c"));
}

TEST(Why, ACommitIsNotTheWorkOfASessionWhoseLinesItOnlyIndents) {
  TwoCommits box;
  box.put("src/ledger.py", "    " + open_line + "    " + read_line);
  box.commit("Indent");
  EXPECT_THAT(box.sessions("HEAD"), IsEmpty());

  box.save(box.begin("c", "Remove the ledger").shell("git rm src/ledger.py", ""));
  remove_tree(box.project() + "/src");
  box.commit("Remove");
  EXPECT_THAT(box.sessions("HEAD"), ElementsAre("c"));
}

TEST(Why, MarksARefutedDecision) {
  TwoCommits box;
  box.ask({"task", "add", "Order"});
  box.ask({"fact", "add", "Sort in SQL", "--task=1", "--kind=decision", "--confidence=refuted",
           "--evidence=src/ledger.py"});
  EXPECT_THAT(box.run({"why", "src/ledger.py"}).out, HasSubstr("(refuted) Sort in SQL"));
}

}  // namespace
}  // namespace annals::testing
