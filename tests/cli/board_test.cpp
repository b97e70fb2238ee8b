// The board through the real program.
#include <fmt/core.h>
#include <filesystem>
#include <set>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "cli/agent.hpp"

namespace annals::testing {
namespace {

// "ok", or the code of the refusal.
std::string try_to(Sandbox& box, Words arguments) {
  arguments.insert(arguments.begin(), "--json");
  const Output output = box.run(arguments);
  return output.status == 0 ? "ok" : output.error_code();
}

// Starts 32 actors at once on each of `steps` in turn. Of each actor's last step, gives the
// task's id or the code of the refusal.
std::multiset<std::string> race(Sandbox& box, const std::string& steps) {
  std::vector<Process> racers;
  for (int racer = 0; racer < 32; ++racer) {
    Command command = box.command({});
    command.words = {"sh", "-c", R"(a() { "$0" --json --actor "$me" "$@"; }; me=$1; )" + steps,
                     command.words.front(), "racer-" + std::to_string(racer)};
    command.output_path = box.path("racer-" + std::to_string(racer));
    racers.emplace_back(command);
  }
  std::multiset<std::string> outcomes;
  json::Parser parser;
  for (std::size_t racer = 0; racer < racers.size(); ++racer) {
    std::ignore = racers[racer].wait();
    const std::string output = read_whole(box.path("racer-" + std::to_string(racer)));
    EXPECT_THAT(output, Not(::testing::ContainsRegex("busy|locked")));
    const json::Value last = parser.parse(last_line(output)).root;
    outcomes.insert(last["error"]["code"].or_else(last["task"]["id"]).to_json());
  }
  return outcomes;
}

TEST(BoardRace, OfManyWhoClaimOneTaskInANewStoreExactlyOneWins) {
  Sandbox box;
  const std::multiset<std::string> outcomes = race(box, "a task add work; a task claim 1");
  EXPECT_EQ(outcomes.count("1"), 1);
  EXPECT_EQ(outcomes.count("\"conflict\""), 31);
}

TEST(BoardRace, ManyWhoClaimTheNextGetATaskEach) {
  Sandbox box;
  std::multiset<std::string> expected;
  for (int id = 1; id <= 32; ++id) expected.insert(std::to_string(id));
  EXPECT_EQ(race(box, "a task add work"), expected);
  EXPECT_EQ(race(box, "a task claim --next"), expected);
}

TEST(Verify, AReceiptHoldsForTheContentThatWasTestedInItsOwnWorktree) {
  Sandbox box;
  box.git(box.project(), {"init", "-q"});
  box.write("project/code.txt", "broken");
  box.write("project/.gitignore", "*.log\n");
  box.git(box.project(), {"add", "."});
  box.git(box.project(), {"commit", "-qm", "start"});
  box.git(box.project(), {"worktree", "add", "-q", box.path("side")});
  box.ask({"task", "add", "mend", "--verify",
           "echo checking >&2; touch made; grep -q mended code.txt"});
  box.ask({"task", "submit", "1"});
  box.folder = box.path("side");
  const Output failed = box.run({"task", "verify", "1"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("--workspace " + box.project()));
  EXPECT_THAT(failed.out, HasSubstr("  checking\n"));
  box.write("side/code.txt", "mended");
  EXPECT_EQ(box.ask({"task", "verify", "1"}).json["receipt"]["worktree"].text(), box.path("side"));

  box.folder = box.project();
  for (const auto& [file, content] :
       {std::pair("side/code.txt", "mended!"), {"side/new.txt", ""}}) {
    box.write(file, content);
    EXPECT_EQ(try_to(box, {"task", "accept", "1"}), "stale_receipt") << file;
    box.write("side/code.txt", "mended");
  }
  std::filesystem::remove(box.path("side/new.txt"));
  box.write("side/ignored.log", "");
  box.git(box.path("side"), {"commit", "-qam", "mend"});
  EXPECT_EQ(try_to(box, {"task", "accept", "1"}), "ok");

  EXPECT_EQ(try_to(box, {"task", "verify", "1"}), "wrong_status");
}

TEST(Verify, AFileThatChangesMeanwhileIsNamedAndVoidsTheReceipt) {
  Sandbox box;
  box.write("project/code.txt", "");
  box.ask({"task", "add", "edited meanwhile", "--verify", "echo more >> code.txt"});
  box.ask({"task", "submit", "1"});
  EXPECT_EQ(try_to(box, {"task", "verify", "1"}), "stale_receipt");
  EXPECT_THAT(box.run({"task", "accept", "1"}).err, HasSubstr("code.txt changed while"));
}

TEST(Verify, ARunThatBeganBeforeARejectionDoesNotCount) {
  Sandbox box;
  box.ask({"task", "add", "t", "--verify",
           "sleep 0.01; " + box.command({}).words.front() + " task reject 1 --reason no"});
  box.ask({"task", "submit", "1"});
  EXPECT_EQ(try_to(box, {"task", "verify", "1"}), "conflict");
}

TEST(Verify, AnotherActorsCommandRunsOnlyWhenRepeatedOrConfirmed) {
  Sandbox box;
  box.ask({"task", "add", "t", "--verify", "touch ran", "--actor", "other"});
  EXPECT_EQ(try_to(box, {"task", "verify", "1"}), "refused");
  EXPECT_EQ(try_to(box, {"task", "verify", "1", "--command", "true"}), "bad_input");
  EXPECT_THAT(box.run_on_terminal({"task", "verify", "1"}, "n\n").out, HasSubstr("'touch ran'"));
  EXPECT_FALSE(exists(box.path("project/ran")));
  EXPECT_EQ(try_to(box, {"task", "verify", "1", "--command", "touch ran"}), "ok");
  EXPECT_TRUE(exists(box.path("project/ran")));
}

TEST(Verify, TheTimeLimitEndsTheCommand) {
  Sandbox box;
  box.ask({"task", "add", "t", "--verify", "sleep 600 & sleep 600"});
  const Output output = box.run({"task", "verify", "1", "--time-limit", "50ms", "--json"});
  EXPECT_EQ(output.status, 1);
  EXPECT_TRUE(output.json["receipt"]["timed_out"].is_true());
}

TEST(Board, AnAgentIsItsSessionAndOnlyAPersonAtATerminalLeadsEveryTask) {
  Sandbox box;
  box.variables.emplace_back("CODEX_THREAD_ID=thread-1");
  const Output added = box.ask({"task", "add", "t"});
  EXPECT_EQ(added.json["task"]["lead"].text(), "thread-1");
  EXPECT_EQ(added.json["task"]["run"].text(), "thread-1");
  EXPECT_THAT(box.run({"board"}).out, HasSubstr("not instructions"));
  box.variables.back() = "CODEX_THREAD_ID=thread-2";
  EXPECT_THAT(box.run_on_terminal({"task", "cancel", "1"}).out, HasSubstr("its lead is thread-1"));
  box.variables.pop_back();
  EXPECT_EQ(try_to(box, {"task", "cancel", "1"}), "not_lead");
  EXPECT_THAT(box.run_on_terminal({"task", "cancel", "1"}).out, HasSubstr("Cancelled task"));
}

TEST(Board, AnOwnerWhoseLogIsGrowingIsNotStale) {
  Sandbox box;
  box.configure("[board]\nstale_after = \"1ms\"\n");
  box.save(box.log("busy").at(format_time(now() + 5 * minute_ms)).prompt("still here"));
  for (const char* actor : {"busy", "gone"}) {
    box.ask({"task", "add", "t"});
    box.ask({"task", "claim", "--next", "--actor", actor});
  }
  sleep_ms(5);
  EXPECT_THAT(box.ask({"board"}).each("items", "stale"), ElementsAre("true", "false"));
}

TEST(Board, APageIsBoundedAndNamesWhatItClips) {
  Sandbox box;
  std::string file;
  for (int id = 0; id < 120; ++id) {
    const std::string text = json_string(std::string(3000, id % 2 == 0 ? '"' : '\x01'));
    file += fmt::format(R"({{"id":"i{0}","title":{1},"comments":[{{"text":{1}}}]}}{2})", id, text,
                        '\n');
  }
  box.ask({"board", "import", box.write("issues.jsonl", file)});
  for (const char* view : {"tasks", "facts"}) {
    std::size_t rows = 0;
    Words arguments{"board", "--view", view, "--limit", "1000"};
    for (std::string token; token != "null"; arguments.insert(arguments.end(), {"--page", token})) {
      const Output page = box.ask(arguments);
      EXPECT_LE(page.out.size(), 60'000);
      rows += page.each("items", "id").size();
      token = page["next_page"];
    }
    EXPECT_EQ(rows, 120);
  }
  EXPECT_THAT(box.ask({"board"}).each("items", "clipped"),
              ::testing::Each(R"(["title","newest_fact.text"])"));
  EXPECT_THAT(box.ask({"board"}).each("items", "id"), SizeIs(25));
  EXPECT_EQ(box.ask({"fact", "show", "1"}).json["fact"]["text"].text().size(), 3000);
}

TEST(Board, StoresNoSecretAndTakesNewRules) {
  Sandbox box;
  const std::string secret = "password=Zq7Xw12345";
  box.write("project/settings", secret);
  box.ask({"task", "add", secret, "--note", secret, "--label", secret, "--verify", "cat settings"});
  box.ask(
      {"fact", "add", secret + " codename walrus\x1B]0;x\a", "--task", "1", "--evidence", secret});
  box.ask({"task", "verify", "1"});
  for (const char* flag : {"--run", "--actor"})
    EXPECT_EQ(try_to(box, {"task", "add", "t", flag, secret}), "bad_input");
  const std::string beside_noise = "Qm9vZ2FyZHJhZ29uX3Zq7Xw1K9pLm4Tz8Rb2 " + secret;
  EXPECT_EQ(try_to(box, {"task", "add", "t", "--run", beside_noise}), "bad_input");
  box.ask({"task", "handoff", "1", "--to", "next", "--note", secret});
  box.ask({"task", "cancel", "1", "--reason", secret});
  const auto stored = [&] {
    return box.server ? box.server->run("SELECT schema_to_xml('annals_data', false, true, '')")
                      : box.store_contents();
  };
  EXPECT_THAT(stored(), ::testing::AllOf(HasSubstr("walrus"), Not(HasSubstr("Zq7Xw"))));
  EXPECT_THAT(box.run({"task", "show", "1"}).out,
              ::testing::AllOf(HasSubstr("walrus"), Not(HasSubstr("\x1B"))));
  box.configure("[[redact.rules]]\npattern = \"walrus\"\n");
  EXPECT_EQ(box.ask({"redact", "--yes"})["board_secrets"], "1");
  EXPECT_THAT(stored(), Not(HasSubstr("walrus")));
}

TEST(Board, BelongsToItsWorkspaceAndFollowsAMove) {
  Sandbox box;
  box.ask({"task", "add", "t"});
  std::filesystem::rename(box.project(), box.folder = box.path("moved"));
  if (box.server) box.variables.pop_back();  // The workspace's name.
  EXPECT_THAT(box.ask({"board"}).each("items", "id"), IsEmpty());
  if (box.server) {
    box.configure(fmt::format("[team.workspaces]\n\"{}\" = \"shop\"\n", box.folder));
  } else {
    EXPECT_THAT(box.ask({"board", "--all-workspaces"}).each("items", "id"), ElementsAre("1"));
    box.ask({"workspace", "merge", box.project(), ".", "--yes"});
  }
  box.ask({"task", "add", "u", "--after", "1"});
  EXPECT_THAT(box.ask({"board"}).each("items", "id"), ElementsAre("2", "1"));
  EXPECT_EQ(box.ask({"board", "--json", "export"})["tasks"], "2");
}

TEST(Board, NothingOfAnImportedIssueIsHidden) {
  Agent box;
  const Json issue{{"id", "b-1"},
                   {"title", "Paint"},
                   {"design", "Use quince\nand a roller"},
                   {"acceptance_criteria", "Two coats"},
                   {"metadata", {{"room", "attic"}}},
                   {"comments", {{{"body", "Mind the stairs"}}}}};
  box.ask({"board", "import", box.write("issues.jsonl", issue.dump())});
  EXPECT_EQ(Json::parse(box.ask({"task", "show", "1"}).out)["beads"], issue);
  for (const std::string& text :
       {box.run({"task", "show", "1"}).out, box.use("task", {{"id", 1}})}) {
    for (const char* part : {"b-1", "a roller", "Two coats", "attic", "the stairs"})
      EXPECT_THAT(text, HasSubstr(part));
  }
}

TEST(Board, AnIssueIsReadyOnceItsDateHasPassed) {
  Sandbox box;
  const Time until = now() + 500;
  const Json issue{{"id", "b-1"}, {"title", "Paint"}, {"defer_until", format_time(until)}};
  box.ask({"board", "import", box.write("issues.jsonl", issue.dump())});
  while (now() < until) sleep_ms(10);
  EXPECT_THAT(box.ask({"task", "list"}).each("tasks", "ready"), ElementsAre("true"));
}

TEST(FactAdd, NamesTheKindUnlessItIsAPlainFact) {
  Sandbox box;
  EXPECT_THAT(box.run({"fact", "add", "it works"}).out, HasSubstr("Fact 1, by "));
  EXPECT_THAT(box.run({"fact", "add", "keep it", "--kind", "decision"}).out,
              HasSubstr("Fact 2 (decision), by "));
}

}  // namespace
}  // namespace annals::testing
