// List prices, and cost by block, branch and task, and in the status line.
#include <fmt/core.h>

#include "cli/agent.hpp"

namespace annals::testing {
namespace {

using ::testing::AllOf;

// A million tokens of output, unless `usage` says otherwise.
std::string call_line(Sandbox& box, const std::string& session, Time time,
                      const std::string& model = "claude-opus-4-7",
                      const Json& usage = {{"output_tokens", 1'000'000}}) {
  const std::string id = fmt::format("{}-{}", session, time);
  const Json message{{"role", "assistant"},
                     {"id", id},
                     {"model", model},
                     {"content", Json::array()},
                     {"usage", usage}};
  return Json{{"type", "assistant"},
              {"uuid", id},
              {"sessionId", session},
              {"cwd", box.project()},
              {"gitBranch", "on-" + session},
              {"timestamp", format_time(time)},
              {"message", message}}
      .dump();
}

Time at(const char* time) { return parse_time(time).value_or(0); }

std::string cost_of(const std::string& model, const Json& usage, const std::string& settings = "") {
  Sandbox box;
  box.configure(settings);
  box.save(
      box.log("a").prompt("go").raw(call_line(box, "a", at("2026-03-14T10:00Z"), model, usage)));
  return box.ask({"usage"}).each("rows", "cost_usd").at(0);
}

TEST(Cost, AListedModelHasAPriceUnderAnyOfItsNames) {
  for (const char* model :
       {"claude-sonnet-4-5", "claude-sonnet-4-5-20250929", "anthropic/claude-sonnet-4.5",
        "claude-sonnet-4-5[1m]", "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
        "claude-sonnet-4-5@20250929", "claude-sonnet-4-5-20261231"})
    EXPECT_EQ(cost_of(model, {{"output_tokens", 1'000'000}}), "15.0") << model;
  for (const char* model : {"claude-sonnet-4-5-mine", "claude", "ollama/deepseek-r1", ""})
    EXPECT_EQ(cost_of(model, {{"output_tokens", 1'000'000}}), "null") << model;
}

TEST(Cost, CountsTheRatesThatTheLogShows) {
  const Json cached{{"cache_creation_input_tokens", 30'000},
                    {"cache_creation", {{"ephemeral_1h_input_tokens", 10'000}}}};
  EXPECT_EQ(cost_of("claude-opus-4-7", cached), "0.225");  // At $10 and $6.25.
  EXPECT_EQ(cost_of("claude-sonnet-4", {{"input_tokens", 200'000}}), "0.6");
  EXPECT_EQ(
      cost_of("claude-sonnet-4", {{"input_tokens", 200'000}, {"cache_read_input_tokens", 1000}}),
      "1.2006");
  EXPECT_EQ(cost_of("claude-opus-5", {{"output_tokens", 1'000'000}, {"speed", "fast"}}), "50.0");
  EXPECT_EQ(cost_of("claude-opus-5", {{"output_tokens", 1'000'000}, {"inference_geo", "us"}}),
            "27.5");
  EXPECT_EQ(cost_of("claude-opus-5", {{"output_tokens", 1'000'000}, {"service_tier", "batch"}}),
            "12.5");
  EXPECT_EQ(cost_of("claude-sonnet-4", {{"output_tokens", 1'000'000}, {"speed", "fast"}}), "null");

  const std::string own = "[prices.\"claude*\"]\ninput = 1\ncache_write = 1\n";
  EXPECT_EQ(cost_of("claude-opus-4-7", cached, own), "0.04");
  EXPECT_EQ(cost_of("claude-opus-4-7", cached, own + "cache_write_1h = 5\n"), "0.07");
}

TEST(Cost, SaysThatItIsTheListPriceAndNamesModelsWithoutOne) {
  Sandbox box;
  box.save(box.log("a")
               .prompt("Bound the pool")
               .raw(call_line(box, "a", now() - 1))
               .raw(call_line(box, "a", now(), "homemade")));
  EXPECT_THAT(box.run({"usage"}).err,
              AllOf(HasSubstr("list prices of 20"), HasSubstr("1,000,000 tokens of homemade")));
  EXPECT_THAT(box.ask({"usage", "--by=model"}).each("rows", "model"),
              UnorderedElementsAre("claude-opus-4-7", "homemade"));
  EXPECT_THAT(box.ask({"sessions"}).each("sessions", "cost_usd"), ElementsAre("25.0"));
  EXPECT_THAT(box.run({"status"}).out, HasSubstr(">$25.00 in seven days"));
}

TEST(Cost, ACallThatGrowsLeavesItsFirstRate) {
  Sandbox box;
  ClaudeLog log = box.log("a").prompt("go");
  for (const int tokens : {150'000, 250'000}) {
    box.save(log.raw(call_line(box, "a", at("2026-03-14T10:00Z"), "claude-sonnet-4",
                               {{"input_tokens", tokens}})));
    box.ask({"index"});
  }
  EXPECT_THAT(box.ask({"usage"}).each("rows", "cost_usd"), ElementsAre("1.5"));
}

TEST(Cost, BlocksAreTheAccountsWhateverTheWorkspaceAndPeriod) {
  Sandbox box;
  ClaudeLog log = box.log("a").prompt("go");
  // No pause for three days, so each block follows from the first.
  for (int hour = 0; hour <= 72; ++hour)
    log.raw(call_line(box, "a", at("2026-03-14T10:40Z") + hour * hour_ms));
  box.save(log);
  EXPECT_THAT(box.ask({"usage", "--by=block", "--since=2026-03-17T07:00"}).each("rows", "block"),
              ElementsAre("2026-03-17T03:00:00.000Z", "2026-03-17T08:00:00.000Z"));
  const Output latest = box.ask({"usage", "--by=block", "--limit=2"});
  EXPECT_THAT(latest.each("rows", "cost_usd"), ElementsAre("125.0", "75.0"));
  EXPECT_EQ(latest["current_block"], "null");
  EXPECT_EQ(latest["rows_left_out"], "13");
}

TEST(Cost, BySessionAndBranch) {
  Sandbox box;
  box.save(box.log("a").raw(call_line(box, "a", 1'800'000'000'000)).prompt("Bound the pool"));
  box.save(box.log("b")
               .raw(call_line(box, "b", 1'800'000'000'000))
               .raw(call_line(box, "b", 1'800'000'001'000))
               .prompt("Add a dark theme"));
  EXPECT_THAT(box.ask({"usage", "--by=session", "--limit=1"}).each("rows", "title"),
              ElementsAre("Add a dark theme"));
  Json switched = Json::parse(call_line(box, "c", now()));
  switched["gitBranch"] = "on-b";
  box.save(box.log("c").raw(call_line(box, "c", now() - hour_ms)).raw(switched.dump()));
  const Output branches = box.ask({"usage", "--by=branch"});
  EXPECT_THAT(branches.each("rows", "branch"), ElementsAre("on-b", "on-a", "on-c"));
  EXPECT_THAT(branches.each("rows", "cost_usd"), ElementsAre("75.0", "25.0", "25.0"));
  EXPECT_THAT(box.ask({"sessions", "--branch=on-b"}).each("sessions", "id"),
              UnorderedElementsAre("b", "c"));
  box.save(box.log("cheap").raw(call_line(box, "cheap", now(), "claude-haiku-4-5",
                                          {{"cache_read_input_tokens", 9'000'000}})));
  EXPECT_THAT(box.ask({"usage", "--by=model", "--limit=1"}).each("rows", "model"),
              ElementsAre("claude-opus-4-7"));
}

TEST(Cost, ATaskCostsWhatItsOwnerSpentWhileHoldingIt) {
  Sandbox box;
  ClaudeLog log = box.log("s1").prompt("go");
  const auto spend = [&] {
    sleep_ms(2);
    log.raw(call_line(box, "s1", now()));
    sleep_ms(2);
  };
  const auto step = [&](Words words, const std::string& actor = "s1") {
    words.push_back("--actor=" + actor);
    box.ask(words);
  };
  step({"task", "add", "First"}, "lead");
  step({"task", "add", "Second"}, "lead");
  spend();
  step({"task", "claim", "1"});
  spend();
  step({"fact", "add", "it works", "--task=1"});
  step({"task", "submit", "1"});
  step({"task", "claim", "2"});
  spend();
  step({"task", "release", "2"});
  spend();
  step({"task", "reject", "1", "--reason=not yet"}, "lead");
  spend();
  spend();
  box.save(log);
  const Output tasks = box.ask({"usage", "--by=task"});
  EXPECT_THAT(tasks.each("rows", "task"), ElementsAre("1", "null", "2"));
  EXPECT_THAT(tasks.each("rows", "cost_usd"), ElementsAre("75.0", "50.0", "25.0"));
}

TEST(StatusLine, HasTheSessionTodayTheBlockAndTheTaskAndFollowsTheLog) {
  Agent agent;
  agent.save(agent.log("other").raw(call_line(agent, "other", now())));
  agent.ask({"task", "add", "Bound the\x1b[2J pool"});
  agent.ask({"task", "claim", "1", "--actor=s1"});
  const auto line = [&] {
    agent.session.raw(call_line(agent, "s1", now()));
    return agent
        .feed({"statusline"},
              Json{{"session_id", "s1"}, {"transcript_path", agent.save(agent.session)}}.dump())
        .out;
  };
  EXPECT_THAT(line(), AllOf(::testing::StartsWith("$25.00 session · "), HasSubstr("$50.00 block ("),
                            HasSubstr("task 1: Bound the"), ::testing::Not(HasSubstr("\x1b"))));
  EXPECT_THAT(line(), HasSubstr("$50.00 session"));
  EXPECT_EQ(agent.ask({"doctor"})["named_paths"], "[]");
  EXPECT_THAT(agent.feed({"statusline"}, "not json").err, HasSubstr("not the JSON object"));
}

}  // namespace
}  // namespace annals::testing
