// What two machines may do to one session, or to one task's command.
#include <fmt/core.h>

#include "cli/team.hpp"

namespace annals::testing {
namespace {

struct TwoMachines : TeamTest {
  // Both go on from the same start, and no later line has the same id on both.
  TwoMachines() {
    on_ann.prompt("shared start with ZEBU-1").reply("agreed");
    on_bob.prompt("shared start with ZEBU-1").reply("agreed");
    shared_bytes = on_bob.text().size();
  }

  std::string push(Member& member) {
    ann.save(on_ann);
    const std::string own = on_bob.text().substr(shared_bytes);
    bob.write("home/.claude/projects/p/s.jsonl",
              on_bob.text().substr(0, shared_bytes) + renamed(own));
    return member.ask({"team", "push"})["sessions"];
  }

  static std::string renamed(std::string lines) {
    for (const std::string_view field : {R"("uuid":")", R"("id":")"}) {
      for (std::size_t at = 0; (at = lines.find(field, at)) != std::string::npos;)
        lines.insert(at += field.size(), "bob-");
    }
    return lines;
  }

  Words texts() { return ann.ask({"show", "s"}).each("events", "text"); }
  void expect_settled() {
    for (int round = 0; round < 2; ++round) EXPECT_EQ(push(ann) + push(bob), "00");
  }

  ClaudeLog on_ann = ann.log("s");
  ClaudeLog on_bob = bob.log("s");
  std::size_t shared_bytes = 0;
};

TEST_F(TwoMachines, BothSetsOfEventsStayAndNothingSharedIsDoubled) {
  EXPECT_EQ(push(ann), "1");
  expect_settled();
  on_ann.prompt("numbat").reply("one");
  on_bob.at("2026-03-15T09:00:00Z").prompt("quoll").reply("two");
  EXPECT_EQ(push(ann), "1");
  EXPECT_EQ(bob.ask({"team", "push", "--dry-run"})["sessions"], "1");
  EXPECT_THAT(texts(), SizeIs(4));
  EXPECT_EQ(push(bob), "1");
  expect_settled();
  on_ann.prompt("wombat");
  EXPECT_EQ(push(ann), "1");
  expect_settled();

  EXPECT_THAT(texts(), ElementsAre("shared start with ZEBU-1", "agreed", "numbat", "one", "quoll",
                                   "two", "wombat"));
  for (const auto& [word, hit] : {std::pair("agreed", "s:2"), {"numbat", "s:3"}, {"quoll", "s:5"}})
    EXPECT_THAT(bob.find({word}), ElementsAre(hit));
  EXPECT_EQ(server.run("SELECT (events, prompts) FROM annals_data.sessions"), "(7,4)");
  EXPECT_EQ(server.run("SELECT sum(output) FROM annals_data.usage"), "15");
}

TEST_F(TwoMachines, RedactingOnEitherReachesBothAndNoPushUndoesIt) {
  on_ann.prompt("ann knows ZEBU-2");
  on_bob.prompt("bob knows ZEBU-3");
  push(ann);
  push(bob);
  ann.configure("[[redact.rules]]\npattern = 'ZEBU-\\d+'");
  ann.ask({"redact", "--yes"});
  EXPECT_EQ(push(ann), "1");
  on_bob.prompt("more");
  EXPECT_EQ(push(bob), "1");
  expect_settled();
  EXPECT_THAT(texts(), SizeIs(5));
  EXPECT_THAT(bob.ask({"show", "s"}).out, Not(HasSubstr("ZEBU")));
  EXPECT_THAT(bob.find({"ZEBU"}), IsEmpty());
}

TEST_F(TwoMachines, AJoinedSessionIsTitledByWhatEitherAsked) {
  on_ann = ann.log("s").prompt("hi");
  on_bob = bob.log("s").prompt("hi");
  shared_bytes = on_bob.text().size();
  on_ann.reply("Good morning");
  on_bob.at("2026-03-15T09:00:00Z").prompt("yes").prompt("Count the quolls");
  push(ann);
  push(bob);
  EXPECT_THAT(ann.ask({"sessions"}).each("sessions", "title"), ElementsAre("Count the quolls"));
  expect_settled();
}

TEST_F(TwoMachines, ForgettingOnEitherRemovesBothWithTheOthersSubagents) {
  const auto start_subagent = [&](const std::string& id) {
    std::string lines = bob.log("s").prompt("errand").text();
    lines.insert(1, fmt::format(R"("agentId":"{}","isSidechain":true,)", id));
    lines.insert(lines.find(R"("uuid":")") + 8, id);
    bob.write(fmt::format("home/.claude/projects/p/s/subagents/agent-{}.jsonl", id), lines);
  };
  on_ann.prompt("numbat");
  on_bob.prompt("quoll");
  start_subagent("early");
  push(ann);
  push(bob);
  EXPECT_THAT(bob.sessions(), SizeIs(2));
  ann.ask({"forget", "s", "--yes"});
  on_bob.prompt("more");
  start_subagent("late");
  expect_settled();
  EXPECT_EQ(server.run("SELECT count(*) FROM annals_data.blocks"), "0");
}

TEST_F(TwoMachines, AForkThatWentOnTwiceKeepsWhatItInherits) {
  const ClaudeLog origin = ann.log("origin").prompt("inherited");
  ann.save(origin);
  on_ann = origin.fork("s").at("2026-03-15T09:00:00Z").prompt("numbat");
  on_bob = bob.log("origin").prompt("inherited").fork("s");
  shared_bytes = on_bob.text().size();
  on_bob.at("2026-03-16T09:00:00Z").prompt("quoll");
  push(ann);
  push(bob);
  expect_settled();
  EXPECT_THAT(texts(), ElementsAre("inherited", "numbat", "quoll"));
}

TEST_F(TwoMachines, EqualCopiesSettleThoughOnlyOneMachineHasTheirOrigin) {
  ann.save(ann.log("origin").prompt("inherited"));
  on_ann = ann.log("origin").prompt("inherited").fork("s").at("2026-03-15T09:00:00Z").prompt("own");
  on_bob = bob.log("origin").prompt("inherited").fork("s").at("2026-03-15T09:00:00Z").prompt("own");
  shared_bytes = on_bob.text().size();
  push(ann);
  expect_settled();
  EXPECT_THAT(bob.find({"inherited"}), SizeIs(1));
}

TEST_F(TeamTest, ACommandRunsUnaskedOnlyWhereItWasSetOrApproved) {
  const Words verify{"task", "verify", "1"};
  ann.ask({"task", "add", "t", "--verify", "touch ran"});
  EXPECT_EQ(bob.refusal(verify), "refused");
  EXPECT_FALSE(exists(bob.path("project/ran")));
  EXPECT_EQ(ann.refusal(verify), "");
  bob.ask({"task", "verify", "1", "--yes"});
  EXPECT_EQ(bob.refusal(verify), "refused");
  bob.ask({"task", "verify", "1", "--command", "touch ran"});
  EXPECT_EQ(bob.refusal(verify), "");

  ann.ask({"task", "edit", "1", "--verify", "touch other"});
  bob.ask({"task", "edit", "1", "--priority", "1"});
  EXPECT_EQ(bob.refusal(verify), "refused");
  bob.use("task", {{"action", "edit"}, {"id", 1}, {"verify", "touch third"}});
  EXPECT_EQ(bob.refusal(verify) + ann.refusal(verify), "refusedrefused");
}

TEST_F(TeamTest, AMovedBoardCarriesNoApproval) {
  ann.ask({"task", "add", "t", "--verify", "true", "--db", "local"});
  ann.ask({"team", "push", "--board"});
  EXPECT_EQ(bob.refusal({"task", "verify", "1"}), "refused");
  EXPECT_EQ(ann.refusal({"task", "verify", "1"}), "");
}

}  // namespace
}  // namespace annals::testing
