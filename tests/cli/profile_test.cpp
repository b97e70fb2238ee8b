#include "profile/profile.hpp"
#include "cli/agent.hpp"

namespace annals::testing {
namespace {

Json profiled(Sandbox& box, Words arguments) {
  arguments.insert(arguments.begin(), "profile");
  return Json::parse(box.ask(arguments).out);
}

TEST(Profile, TimeSplitsWithoutOverlapAndAToolIsNotChargedThePauseAfterIt) {
  Sandbox box;
  ClaudeLog log = box.log("s");
  const auto at = [&](const std::string& time) -> ClaudeLog& {
    return log.at("2026-03-14T" + time + "Z");
  };
  at("09:00:00").prompt("go");
  at("09:00:10").call("1", "Bash", R"({"command":"cd app && npm ci"})");
  at("09:00:10").call("2", "Bash", R"({"command":"uv run pytest -q | tail"})");
  at("09:00:13").result("1", std::string(8000, '.'));
  at("09:00:14").result("2", "ok");
  at("21:00:14").prompt("more");
  at("21:00:20").call("3", "Write", R"({"file_path":"a","content":"12\n45"})");
  at("21:00:20").result("3", "ok");
  at("21:00:22").call("4", "AskUserQuestion", "{}");
  at("21:01:22").result("4", "yes");
  at("21:01:25").reply("done");
  const std::string path = box.save(log);
  const Json profile = profiled(box, {"s"});
  for (const auto& [name, ms] : {std::pair("wall_ms", 43'285'000),
                                 {"provider_ms", 21'000},
                                 {"tools_ms", 4000},
                                 {"installs_ms", 3000},
                                 {"tests_ms", 1000},
                                 {"idle_ms", 43'260'000}})
    EXPECT_EQ(profile["time"][name], ms) << name;
  EXPECT_TRUE(profile["time"]["prefill_ms"].is_null());
  EXPECT_EQ(
      profile["generation"]["by_turn_type"]["write"],
      Json::parse(
          R"({"output_tokens":5,"duration_ms":6000,"turns":1,"write_bytes":5,"edit_bytes":0})"));
  EXPECT_EQ(profile["history"]["largest_results"][0]["resent_tokens"], 6000);
  EXPECT_EQ(profile["history"]["largest_results"][0]["saved_tokens"], 3000);
  EXPECT_EQ(profile["cache"][1]["verdict"], "unknown");
  EXPECT_EQ(profiled(box, {path}), profile);
  EXPECT_THAT(box.run({"profile", "s", "--markdown"}).out, HasSubstr("| provider | 21s |"));
}

TEST(Profile, AWaitForPermissionIsIdle) {
  Sandbox box;
  const Json time =
      profiled(box, {box.write("session.jsonl", R"({"type":"session","id":"d","createdAt":1000}
{"type":"tool/call","seq":1,"time":2000,"data":{"callId":"c","name":"bash","arguments":{"command":"make"}}}
{"type":"approval/asked","seq":2,"time":2000,"data":{}}
{"type":"approval/decided","seq":3,"time":62000,"data":{}}
{"type":"tool/result","seq":4,"time":66000,"data":{"message":{"toolCallId":"c"}}}
)")})["time"];
  EXPECT_EQ(time["builds_ms"], 4000);
  EXPECT_EQ(time["idle_ms"], 60'000);
}

TEST(Profile, ConversationsThatTakeTurnsAreToldApartAndAWarmServerIsNoMiss) {
  Sandbox box;
  std::string lines;
  for (const int tokens : {5000, 200, 5020, 200, 5040})
    lines += Json{{"event", "provider_turn_duration"},
                  {"duration_ms", 1},
                  {"prompt_eval_count", tokens},
                  {"prompt_eval_duration", tokens * 1000},
                  {"eval_count", 1},
                  {"eval_duration", 1'000'000}}
                 .dump() +
             "\n";
  const Json profile = profiled(box, {box.write("run.jsonl", lines)});
  EXPECT_EQ(profile["history"]["growth_tokens"],
            Json::parse(R"({"model_text":2,"prompts":38,"tool_results":0})"));
  EXPECT_EQ(profile["cache"][2]["verdict"], "unknown");
}

struct Runs : Sandbox {
  // Each letter is a turn: e executes with an edit, t only talks, r repairs by reading, x fails.
  std::string add(const std::string& name, std::string_view turns, const char* status,
                  const char* layout = "old", std::int64_t tokens = 100) {
    std::string lines = Json{{"event", "run_start"},
                             {"model", "m"},
                             {"prompt_layout", layout},
                             {"workspace_root", project()}}
                            .dump() +
                        "\n";
    for (const char turn : turns) {
      lines += Json{{"event", "provider_turn_duration"},
                    {"caller_scope", turn == 'r' ? "repair" : "executor"},
                    {"ok", turn != 'x'},
                    {"duration_ms", tokens * 50},
                    {"eval_count", tokens},
                    {"eval_duration", tokens * 1'000'000'000 / 28}}
                   .dump() +
               "\n";
      if (turn == 'e' || turn == 'r')
        lines +=
            Json{{"event", "tool_call_raw"}, {"name", turn == 'e' ? "Edit" : "Read"}}.dump() + "\n";
    }
    if (status != nullptr) lines += Json{{"event", "run_stop"}, {"status", status}}.dump() + "\n";
    write("project/.anvil/runs/" + name + "/events.jsonl", lines);
    return name;
  }
};

TEST(Profile, TheFloorIsOfTheMedianCompletedRun) {
  Runs box;
  const Json profile =
      profiled(box, {box.add("a", "e", "completed", "old", 66'590), box.add("b", "e", "completed"),
                     box.add("c", "e", "completed", "old", 90'000), box.add("d", "e", "failed"),
                     "--target", "15m"});
  EXPECT_EQ(profile["floor"]["floor_ms"].get<int>() / 1000, 2378);
  EXPECT_EQ(profile["floor"]["reachable"], false);
  EXPECT_EQ(profile["floor"]["needed_tokens_per_second"], 73.99);
  EXPECT_TRUE(profile["time"]["wall_ms"].is_null());
}

TEST(Profile, AComparisonIsObservationalUnlessOnlyTheVariedSettingDiffers) {
  Runs box;
  for (const char* name : {"a1", "a2"}) box.add(name, "ee", "completed");
  for (const char* name : {"b1", "b2"}) box.add(name, "e", "completed", "new");
  box.add("talks-a", "ettt", "failed");
  box.add("talks-b", "ttt", "failed", "new");
  const Json controlled = profiled(
      box, {"compare", "a1", "a2", "talks-a", "--vs", "b1", "b2", "--varying", "prompt-layout"});
  EXPECT_EQ(controlled["observational"], false);
  EXPECT_EQ(controlled["medians"]["provider_ms"], Json::parse(R"({"a":10000,"b":5000})"));
  EXPECT_EQ(controlled["decided_by"], "varied_setting");
  const Json mixed =
      profiled(box, {"compare", "a1", "a2", "talks-a", "--vs", "b1", "b2", "talks-b"});
  EXPECT_EQ(mixed["observational"], true);
  EXPECT_EQ(mixed["differences"][0]["setting"], "prompt_layout");
  EXPECT_EQ(mixed["decided_by"], "model");
  const Json single =
      profiled(box, {"compare", "a1", "--vs", "b1", "b2", "--varying", "prompt_layout"});
  EXPECT_EQ(single["observational"], true);
  EXPECT_EQ(single["decided_by"], "timing");
}

TEST(Profile, TheGateNeedsEnoughCompletedRunsAndAnEndingToEach) {
  Runs box;
  const Words runs{"profile",
                   "gate",
                   box.add("ok", "e", "completed"),
                   box.add("a", "ttt", "failed"),
                   box.add("b", "err", "failed"),
                   box.add("c", "ex", "failed"),
                   box.add("d", "e", "interrupted")};
  const auto gate = [&](const Words& more) {
    Words words = runs;
    words.insert(words.end(), more.begin(), more.end());
    return box.run(words);
  };
  EXPECT_EQ(
      gate({"--min-completed", "1", "--of", "5", "--json"})["failures"],
      R"({"interrupted":["d"],"no_tool_call":["a"],"provider_error":["c"],"repair_without_edit":["b"]})");
  EXPECT_EQ(gate({"--min-completed", "1", "--of", "5"}).status, 0);
  EXPECT_EQ(gate({"--min-completed", "2", "--of", "5"}).status, 1);
  EXPECT_EQ(gate({"--min-completed", "1", "--of", "6"}).status, 1);
  EXPECT_EQ(gate({box.add("open", "e", nullptr), "--min-completed", "1", "--of", "6"}).status, 1);
}

TEST(Profile, OnlyALoopAfterTheLastPromptNamesTheFailure) {
  for (const bool was_answered : {false, true}) {
    Sandbox box;
    ClaudeLog log = box.log("s").prompt("look").shell("ls", "files").reply("seen").prompt("build");
    for (int run = 0; run < 3; ++run) log.shell("make", "error: no rule", true);
    if (was_answered) log.prompt("leave it").shell("ls", "files");
    for (const std::string& run : {box.save(log), std::string("s")})
      EXPECT_EQ(profiled(box, {run})["failure"], was_answered ? "unknown" : "loop") << run;
  }
}

TEST(Profile, OverMcpItIsShortAndReadsNoFile) {
  Agent agent;
  const std::string path = agent.save(agent.session.prompt("go").reply("done"));
  EXPECT_THAT(agent.use("profile", {{"run", "s1"}}),
              ::testing::AllOf(HasSubstr("provider 100%"), Not(HasSubstr("by scope"))));
  EXPECT_THAT(agent.use("profile", {{"run", path}}), HasSubstr("not_found"));
}

void expect_each(const Json& groups, const char* member,
                 const std::map<std::string, int>& expected) {
  std::map<std::string, int> found;
  for (const auto& [name, group] : groups.items()) found[name] = group[member];
  EXPECT_EQ(found, expected) << member;
}

TEST(Profile, ARunWithoutTimesIsSplitByScopeTurnTypeAndPhase) {
  Sandbox box;
  const Json profile = profiled(box, {source_path("tests/fixtures/commandagent/events.jsonl")});
  const Json& scopes = profile["generation"]["by_scope"];
  expect_each(scopes, "output_tokens",
              {{"planner", 40}, {"executor", 110}, {"repair", 27}, {"acceptance-repair", 5}});
  expect_each(
      scopes, "duration_ms",
      {{"planner", 4000}, {"executor", 22'000}, {"repair", 19'000}, {"acceptance-repair", 1000}});
  const Json& types = profile["generation"]["by_turn_type"];
  expect_each(types, "turns", {{"write", 1}, {"edit", 1}, {"tool-call", 1}, {"prose-only", 3}});
  EXPECT_EQ(types["write"]["write_bytes"], 300);
  EXPECT_EQ(types["edit"]["edit_bytes"], 50);

  const Json& phases = profile["time"]["by_phase"];
  expect_each(phases, "provider_ms", {{"unscoped", 4000}, {"scaffold", 20'000}, {"check", 22'000}});
  expect_each(phases, "installs_ms", {{"unscoped", 0}, {"scaffold", 7000}, {"check", 600}});
  expect_each(phases, "builds_ms", {{"unscoped", 0}, {"scaffold", 3000}, {"check", 0}});
  EXPECT_EQ(phases["check"]["probes_ms"], 1500);
  EXPECT_EQ(phases["check"]["other_ms"], 500);
  EXPECT_EQ(profile["time"]["prefill_ms"], 33'200);
  EXPECT_EQ(profile["time"]["load_ms"], 1000);

  // Each count of tokens includes the cached ones, so only the prefill's time tells.
  EXPECT_EQ(profile["cache"][2]["verdict"], "hit");
  EXPECT_EQ(profile["cache"][3]["verdict"], "miss");
}

void expect_sums(const Json& expected, const Json& found) {
  EXPECT_EQ(found.size(), expected.size());
  for (const auto& [name, sum] : expected.items()) {
    const Json& own = found.at(name == "full-file Write" ? "write" : to_lower(name));
    EXPECT_EQ(sum["eval_tokens"], own["output_tokens"]) << name;
    EXPECT_EQ(sum["duration"], profile::duration_text(own["duration_ms"])) << name;
    for (const char* field : {"turns", "write_bytes", "edit_bytes"})
      EXPECT_EQ(sum.value(field, own[field]), own[field]) << name;
  }
}

TEST(Profile, GivesEveryFigureOfTheSampleRuns) {
  const std::string samples = sample_path("profile");
  if (samples.empty()) GTEST_SKIP() << "the runs in ../shared/data are absent";
  Sandbox box;
  for (const std::string& run : {samples + "/planner-only-failed", samples + "/quiz-completed",
                                 samples + "/fix-edits-completed"}) {
    const Json expected = Json::parse(read_whole(run + ".expected.json"));
    const Json found = profiled(box, {run + ".events.jsonl"});
    expect_sums(expected["scopes"], found["generation"]["by_scope"]);
    expect_sums(expected["turn_types"], found["generation"]["by_turn_type"]);
    EXPECT_EQ(found["time"]["by_phase"].size(), expected["phases"].size());
    for (const auto& [name, phase] : expected["phases"].items()) {
      for (const auto& [theirs, ours] : {std::pair("total", "work_ms"),
                                         {"provider", "provider_ms"},
                                         {"installs", "installs_ms"},
                                         {"builds", "builds_ms"},
                                         {"probe", "probes_ms"},
                                         {"other", "other_ms"}})
        EXPECT_EQ(phase[theirs], profile::duration_text(found["time"]["by_phase"].at(name)[ours]))
            << name;
    }
    std::string line = expected["time_profile_line"].get<std::string>().substr(
        std::string_view("Time profile: ").size());
    line.replace(line.find("probe"), 5, "tests 0% · probes")
        .insert(line.find("total"), "other tools 0% · ");
    EXPECT_THAT(box.run({"profile", run + ".events.jsonl"}).out, HasSubstr(line));
  }
  std::map<int, std::string> verdicts;
  const Json turns = profiled(box, {samples + "/fix-edits-completed.events.jsonl"})["cache"];
  for (const Json& turn : turns) verdicts[turn["prompt_tokens"]] = turn["verdict"];
  EXPECT_EQ(verdicts[4504], "miss");
  EXPECT_EQ(verdicts[4624], "hit");
}

// Returns how many of the sessions had times to add up.
int expect_parts_to_add_up(Sandbox& box) {
  const Json sessions = Json::parse(box.ask({"sessions", "--all-workspaces"}).out)["sessions"];
  int timed = 0;
  for (const Json& session : sessions) {
    const Json profile = profiled(box, {session["id"], "--all-workspaces"});
    int own_tokens = 0;
    for (const auto& [scope, sum] : profile["generation"]["by_scope"].items()) {
      if (scope.starts_with("subagent") == session["subagent"] && !sum["output_tokens"].is_null())
        own_tokens += sum["output_tokens"].get<int>();
    }
    if (session["subagent"] == false) {
      EXPECT_EQ(own_tokens, session["tokens"]["output"]) << session["id"];
    }
    const Json& time = profile["time"];
    if (time["wall_ms"].is_null() || !session["parent"].is_null() || session["host"] == "copilot")
      continue;
    const Time wall = parse_time(session["ended"].get<std::string>()).value_or(0) -
                      parse_time(session["started"].get<std::string>()).value_or(0);
    EXPECT_EQ(time["provider_ms"].get<Time>() + time["tools_ms"].get<Time>() +
                  time["idle_ms"].get<Time>(),
              wall)
        << session["id"];
    ++timed;
  }
  return timed;
}

TEST(Profile, InTheDemoThePartsAddUpToTheWallTimeAndTheTokensToTheSessions) {
  Sandbox box;
  box.run({"index", source_path("examples/demo/home")});
  EXPECT_GT(expect_parts_to_add_up(box), 3);
}

TEST(Profile, OnTheSampleLogsThePartsAddUpToTheWallTimeAndTheTokensToTheSessions) {
  const std::string samples = sample_path("logs");
  if (samples.empty()) GTEST_SKIP() << "the real logs in ../shared/data are absent";
  Sandbox box;
  box.run({"index", samples});
  EXPECT_GT(expect_parts_to_add_up(box), 15);
  EXPECT_EQ(
      profiled(box, {"ses_fxb00000000000compact",
                     "--all-workspaces"})["generation"]["by_scope"]["compaction"]["output_tokens"],
      900);
}

}  // namespace
}  // namespace annals::testing
