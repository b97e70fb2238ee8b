#include "cli/shop.hpp"

namespace annals::testing {
namespace {

TEST(Handoff, IsBoundedAndSaysWhatIsLeft) {
  Shop shop;
  shop.session.prompt("The goal " + std::string(50'000, 'x'));
  for (int turn = 0; turn < 200; ++turn)
    shop.session.prompt(fmt::format("step {}", turn))
        .call(std::to_string(turn), "Edit",
              edit_of(fmt::format("{}/notes/{}.md", shop.project(), turn)))
        .result(std::to_string(turn), "");
  shop.save(shop.session.shell("npm test -- stock", "no", true)
                .call("e", "Edit", edit_of(shop.project() + "/src/price.js"))
                .result("e", ""));
  shop.as("s1", {"task", "add", "Finish"});
  shop.as("s1", {"fact", "add", "No key", "--kind", "blocker", "--task", "1"});
  const Output brief = shop.ask({"handoff"});
  EXPECT_EQ(brief["prompts"], R"(["step 197","step 198","step 199"])");
  EXPECT_EQ(brief["failing"] + brief["not_run"], R"(["npm test -- stock"]["test/price.test.js"])");
  EXPECT_THAT(brief.each("blockers", "text"), ElementsAre("No key"));
  EXPECT_THAT(shop.run({"handoff", "s1"}).out,
              ::testing::AllOf(HasSubstr("The goal"), HasSubstr("src/price.js"),
                               HasSubstr("and 186 more"), SizeIs(::testing::Lt(3000))));
}

constexpr const char* ledger_plan =
    "# Plan: Split the ledger\n\n## Steps\n\n1. Add a table\n   - with an index\n\n"
    "```sql\nCREATE TABLE entries;\n```";

TEST(Handoff, TheGoalIsTheLatestRequestThatStandsAlone) {
  Agent agent;
  agent.session.prompt("Add a login page for the warehouse staff, with a link to reset passwords")
      .reply("Done.")
      .prompt("Now move the invoices to Postgres")
      .reply("Either 1. copy at night, or 2. write to both. Which?")
      .prompt("2")
      .reply("Both are written.")
      .prompt("can you make it a bit faster?")
      .reply("Batched.")
      .prompt("commit and push");
  agent.save(agent.session);
  const Output brief = agent.ask({"handoff"});
  EXPECT_EQ(brief["goal"], "Now move the invoices to Postgres");
  EXPECT_THAT(brief["agreed_to"], HasSubstr("2. write to both"));
  EXPECT_THAT(agent.run({"handoff"}).out, HasSubstr("Title: Add a login page"));
}

TEST(Handoff, AQuestionReplacesAGoalAtWorkOnlyIfItLeadsToAChange) {
  Agent agent;
  const auto goal_now = [&] {
    agent.save(agent.session);
    return agent.ask({"handoff"})["goal"];
  };
  const char* request = "Migrate the billing module to the new ledger";
  const char* question = "Why does the export of the invoices take a whole minute on Mondays?";
  agent.session.prompt(request)
      .shell("rm billing/old.py", "")
      .prompt("what time is it in Tokyo right now, by the way?")
      .shell("date", "09:00");
  EXPECT_EQ(goal_now(), request);
  agent.session.prompt("continue").shell("rm billing/older.py", "");
  EXPECT_EQ(goal_now(), request);
  agent.session.prompt(question)
      .reply("A stale cache. Remove it?")
      .prompt("yes")
      .shell("rm export.cache", "");
  EXPECT_EQ(goal_now(), question);
}

TEST(Handoff, KeepsAPastedPlanAndTheLatestSummaryAsMarkdown) {
  Agent agent;
  agent.save(agent.session.prompt(fmt::format("Implement the following plan:\n\n{}", ledger_plan))
                 .compaction("An older summary")
                 .compaction("This session is being continued from before.\n\nAnalysis:\nNotes\n\n"
                             "Summary:\n## Done\n- the table\n\n## Next\n- the index"));
  const Output brief = agent.ask({"handoff"});
  EXPECT_EQ(brief["goal"], "Implement the plan: Split the ledger");
  EXPECT_EQ(brief["plan"], ledger_plan);
  EXPECT_EQ(brief["summary"], "## Done\n- the table\n\n## Next\n- the index");
  EXPECT_THAT(agent.use("handoff", Json::object()), HasSubstr(ledger_plan));
}

TEST(Handoff, FollowsAPlanFromItsFileToItsApproval) {
  Agent agent;
  const auto plan_now = [&] {
    agent.save(agent.session);
    const Output brief = agent.ask({"handoff"});
    return brief["plan_source"] + ": " + brief["plan"];
  };
  const auto edit = [](const char* before, const char* after) {
    return Json{{"file_path", "/x/plans/a.md"}, {"old_string", before}, {"new_string", after}}
        .dump();
  };
  agent.session.prompt("Plan the cache")
      .call("w", "Write", R"({"file_path":"/x/plans/a.md","content":"# Cache\nUse Redis"})")
      .result("w", "ok")
      .call("e", "Edit", edit("Redis", "memory"))
      .result("e", "ok")
      .call("f", "Edit", edit("memory", "files"))
      .result("f", "denied", true);
  EXPECT_EQ(plan_now(), "file: # Cache\nUse memory");
  agent.session.call("p", "ExitPlanMode", R"({"plan":"# Cache\nUse an LRU"})");
  EXPECT_EQ(plan_now(), "proposal: # Cache\nUse an LRU");
  agent.session.result("p", "Approved");
  EXPECT_EQ(plan_now(), "approved: # Cache\nUse an LRU");
}

TEST(Handoff, FitsItsBudgetAndKeepsBothEndsOfWhatItCuts) {
  Agent agent;
  std::string code;
  for (int line = 0; line < 400; ++line) code += fmt::format("étape({});\n", line);
  agent.save(agent.session
                 .prompt("Implement the following plan:\n# Opening\n```\n" + code + "```\nClosing")
                 .compaction("Began\n" + code + "Next step"));
  EXPECT_THAT(agent.run({"handoff"}).out, Not(HasSubstr("left out")));
  for (const std::size_t budget : {1500UL, 4000UL, 8000UL}) {
    const std::string text = agent.run({"handoff", "--budget", std::to_string(budget)}).out;
    EXPECT_LE(count_characters(text), budget);
    EXPECT_GT(count_characters(text), budget * 9 / 10);
    for (const char* end : {"# Opening", "Closing", "Began", "Next step", "left out", "In full"})
      EXPECT_THAT(text, HasSubstr(end));
    EXPECT_EQ(std::ranges::count(text, '`') % 6, 0) << "a code block is left open";
  }
  EXPECT_LE(count_characters(agent.run({"handoff", "--budget", "100"}).out), 100);
}

TEST(Handoff, PendingTodosAreHandedOffAndReturnAfterACompaction) {
  Agent agent;
  agent.session.prompt("Build the ledger")
      .call("t", "TodoWrite",
            R"({"todos":[{"content":"Design","status":"completed"},)"
            R"({"content":"Document","status":"pending"},)"
            R"({"content":"Import","status":"in_progress"}]})")
      .result("t", "ok")
      .compaction("Summary");
  EXPECT_THAT(agent.hook("SessionStart", {{"source", "compact"}}),
              ::testing::AllOf(HasSubstr("Todo in progress: Import\nTodo pending: Document"),
                               Not(HasSubstr("Design"))));
  const Output brief = agent.ask({"handoff"});
  EXPECT_THAT(brief.each("todos", "text"), ElementsAre("Import", "Document"));
  EXPECT_EQ(brief["todo"], "Import");
}

TEST(Handoff, ListsChecksOfAnyLanguageUntilTheyPass) {
  Agent agent;
  agent.session.prompt("Mend the pool")
      .shell("go test ./pool 2>&1 | tail", "--- FAIL: TestDrain (0.00s)\nFAIL")
      .shell("cargo test", "Exit code 101\ntest pool::drains ... FAILED", true)
      .shell("grep FAILED old.log", "test pool::fills ... FAILED");
  agent.save(agent.session);
  EXPECT_THAT(agent.ask({"handoff"}).each("failures", "command"),
              ElementsAre("cargo test", "go test ./pool 2>&1 | tail"));
  agent.save(agent.session.call("e", "Edit", edit_of(agent.project() + "/pool.go"))
                 .result("e", "ok")
                 .shell("go test ./...", "ok  \texample.com/pool\t0.1s"));
  EXPECT_EQ(agent.ask({"handoff"})["failing"], R"(["cargo test"])");
  EXPECT_THAT(agent.run({"handoff"}).out,
              ::testing::AllOf(HasSubstr("1 edit since"), HasSubstr("pool::drains")));
}

TEST(Handoff, ANarrowerPassIsNotedButClearsNoFailure) {
  Agent agent;
  agent.save(agent.session.prompt("Mend the pool")
                 .shell("go vet ./... && pytest", "Exit code 1\nFAILED test_a.py::test_a", true)
                 .shell("pytest", "Exit code 1\nFAILED test_a.py::test_a", true)
                 .shell("pytest test_a.py", "1 passed in 0.1s"));
  const Output brief = agent.ask({"handoff"});
  EXPECT_EQ(brief["failing"], R"(["pytest"])");
  EXPECT_THAT(brief.each("failures", "later_run"), ElementsAre("7"));
}

TEST(Handoff, TakesCodexsStepsForThePlan) {
  Agent agent;
  const auto line = [](const char* type, const Json& payload) {
    return Json{{"timestamp", "2026-03-13T09:00:00Z"}, {"type", type}, {"payload", payload}}
               .dump() +
           "\n";
  };
  agent.write(
      "home/.codex/sessions/2026/03/13/rollout-2026-03-13T09-00-00-c1.jsonl",
      line("session_meta", {{"id", "c1"}, {"cwd", agent.project()}}) +
          line("response_item", {{"type", "function_call"},
                                 {"name", "update_plan"},
                                 {"call_id", "p"},
                                 {"arguments", R"({"plan":[{"step":"Read","status":"completed"},)"
                                               R"({"step":"Write","status":"pending"}]})"}}));
  EXPECT_EQ(agent.ask({"handoff"})["plan"], "- [x] Read\n- [ ] Write");
}

TEST(Handoff, GitStatusIsOfTheSessionsWorktreeAndIsRedacted) {
  Shop shop;
  shop.git(shop.project(), {"worktree", "add", "-q", "-b", "side", shop.path("side")});
  shop.write("project/annals.toml", "[[redact.rules]]\npattern = 'CUST-\\d+'");
  shop.write("side/src/price.js", "changed");
  shop.write("side/CUST-1234.csv", "");
  shop.save(ClaudeLog("s2", shop.path("side")).prompt("Export the prices"));
  EXPECT_THAT(shop.run({"handoff"}).out,
              ::testing::AllOf(HasSubstr("side, at "), HasSubstr(" M src/price.js"),
                               HasSubstr("?? [redacted"), Not(HasSubstr("CUST-1234")),
                               Not(HasSubstr("annals.toml"))));
  remove_tree(shop.path("side"));
  EXPECT_THAT(shop.run({"handoff"}).out, HasSubstr("folder is gone"));
}

TEST(Handoff, AnAgentThatHasJustStartedGetsTheSessionBeforeItsOwn) {
  Agent agent;
  agent.save(agent.log("earlier").prompt("Move the invoices to Postgres"));
  agent.save(agent.session.at("2026-03-15T09:00:00Z").prompt("Carry on where the other stopped"));
  const auto brief = [&] {
    const Json call = Agent::tool_call(1, "handoff", Json::object(), {{"threadId", "s1"}});
    return Agent::text_in(agent.talk({Agent::handshake(), call})["1"]);
  };
  EXPECT_THAT(brief(), HasSubstr("session earlier"));
  agent.save(agent.session.prompt("Now write a brief of your own work"));
  EXPECT_THAT(brief(), HasSubstr("session s1"));
}

}  // namespace
}  // namespace annals::testing
