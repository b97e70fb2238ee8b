#include "cli/agent.hpp"

namespace annals::testing {
namespace {

// At these prices each of a ClaudeLog's model calls costs $0.02, and a token of a prompt $0.001.
constexpr std::string_view round_prices = "[prices.test-model]\ninput = 1000\noutput = 2000\n";

struct Week : Sandbox {
  Week() { configure(round_prices); }

  [[nodiscard]] ClaudeLog on_day(const std::string& id, int day) const {
    ClaudeLog session(id, project(), "2026-03-1" + std::to_string(day) + "T09:00:00Z");
    session.prompt("go");
    return session;
  }

  void read(ClaudeLog& session, const std::string& file, std::size_t bytes) const {
    const std::string id = "read-" + std::to_string(session.text().size());
    session.call(id, "Read", Json{{"file_path", project() + "/" + file}}.dump())
        .result(id, std::string(bytes, '.'));
  }

  Json profile(Words arguments = {"--since", "2026-03-01"}) {
    arguments.insert(arguments.begin(), "profile");
    return Json::parse(ask(arguments).out);
  }

  // The text of the event that a finding cites.
  std::string cited_by(const Json& finding) {
    const Json shown = Json::parse(ask({"show", finding["evidence"]["session"]}).out);
    for (const Json& event : shown["events"]) {
      if (event["seq"] == finding["evidence"]["seq"]) return event["text"];
    }
    return "";
  }
};

TEST(Profile, NamesItsCostAndItsSlowestCallsButNoWaitForThePerson) {
  Week box;
  ClaudeLog log = box.log("s");
  const auto run = [&](const std::string& minute, const char* tool, const char* input,
                       int seconds) {
    log.at("2026-03-14T09:" + minute + ":00Z").call(minute, tool, input);
    log.at("2026-03-14T09:" + minute + ":" + std::to_string(seconds) + "Z").result(minute, "ok");
  };
  log.prompt("go");
  run("01", "Bash", R"({"command":"mise run test:ci 2>&1 | tail"})", 20);
  run("02", "Bash", R"({"command":"just ci"})", 40);
  run("03", "Bash", R"({"command":"npm run build"})", 10);
  run("04", "Write", R"({"file_path":"a","content":"b"})", 50);
  run("05", "AskUserQuestion", "{}", 55);
  box.save(log);
  const Json profile = box.profile({"s"});
  EXPECT_EQ(profile["time"]["tests_ms"], 60'000);
  EXPECT_EQ(profile["time"]["builds_ms"], 10'000);
  EXPECT_EQ(profile["time"]["other_ms"], 0);
  ASSERT_THAT(profile["slowest_calls"], SizeIs(3));
  EXPECT_EQ(
      profile["slowest_calls"][0],
      Json::parse(R"({"seq":4,"call":"Bash just ci","duration_ms":40000,"activity":"tests"})"));
  EXPECT_THAT(box.run({"profile", "s"}).out, HasSubstr("Cost: $0.10 including any subagents.\n"));
  box.configure("");
  EXPECT_THAT(box.run({"profile", "s"}).out, HasSubstr("Cost: unknown"));
}

TEST(ProfileOfPeriod, CountsOnlyWhatHappenedInItAndOnceThoughAForkReplaysIt) {
  Week box;
  ClaudeLog session = box.on_day("long", 1);
  session.reply("before").at("2026-03-13T09:00:00Z").prompt("more").reply("within");
  box.save(session.fork("fork"));
  session.at("2026-03-15T09:00:00Z").prompt("again").reply("after");
  box.save(session);
  EXPECT_EQ(box.profile()["cost"]["cost_usd"], 0.06);
  EXPECT_EQ(box.profile({"--since", "2026-03-12", "--until", "2026-03-13"})["cost"]["cost_usd"],
            0.02);
  EXPECT_EQ(box.profile({"--since", "2026-03-01", "--host", "codex"})["sessions"], 0);
}

TEST(ProfileOfPeriod, AnErrorComesBackOnlyInAnotherSessionAndCitesItsLatestSighting) {
  Week box;
  ClaudeLog first = box.on_day("first", 1);
  first.shell("go build ./...", "cart.go:3:1: undefined: roundPrice", true);
  for (int again = 0; again < 3; ++again)
    first.shell("go build ./...", "tax.go:9:2: undefined: vatRate", true);
  box.save(first);
  ClaudeLog second = box.on_day("second", 1);
  second.reply("early").at("2026-03-13T09:00:00Z").prompt("more");
  second.shell("go build ./... | tail", "cart.go:70:1: undefined: roundPrice");
  second.shell("cat notes.txt", "tax.go:9:2: undefined: vatRate");
  box.save(second);
  box.save(box.on_day("third", 2).shell("go vet", "cart.go:5:1: undefined: roundPrice", true));
  const Json errors = box.profile()["errors"];
  ASSERT_THAT(errors, SizeIs(1));
  EXPECT_EQ(errors[0]["error"], "undefined: roundPrice");
  EXPECT_EQ(errors[0]["sessions"], 3);
  EXPECT_EQ(errors[0]["estimated_cost_usd"], 0.06);
  // The period begins in the middle of the session that is cited.
  EXPECT_EQ(box.cited_by(box.profile({"--since", "2026-03-12"})["errors"][0]),
            "cart.go:70:1: undefined: roundPrice");
}

TEST(ProfileOfPeriod, AResultCostsItsShareOfLaterPromptsUpToACompaction) {
  Week box;
  ClaudeLog session = box.on_day("s", 1);
  for (int again = 0; again < 4; ++again) box.read(session, "src/cart.go", 400);
  session.shell("git log", std::string(40'000, '.')).reply("seen").compaction("so far");
  box.read(session, "once.go", 400);
  box.save(session.reply("done"));
  const Json profile = box.profile();
  ASSERT_THAT(profile["reread_files"], SizeIs(1));
  EXPECT_EQ(profile["reread_files"][0]["path"], "src/cart.go");
  EXPECT_EQ(profile["reread_files"][0]["estimated_cost_usd"], 1.4);  // 100 tokens, 5+4+3+2 times.
  ASSERT_THAT(profile["large_results"], SizeIs(1));
  EXPECT_EQ(profile["large_results"][0]["source"], "Bash git log");
  EXPECT_EQ(profile["large_results"][0]["estimated_cost_usd"], 10);
}

TEST(ProfileOfPeriod, ListsTheChecksThatPassedAsTheyCanBeTypedAgain) {
  Week box;
  for (const int day : {1, 2}) {
    ClaudeLog session = box.on_day("s" + std::to_string(day), day);
    session.shell("cd " + box.project() + "/web && CI=1 npm run test 2>&1 | tail -5", "4 passed");
    session.shell("make build", "", day == 1).shell("make build", "");
    session.shell("go vet ./...", "").shell("go vet ./...", "").shell("go vet ./cart", "");
    session.shell("make lint", "no rule", true);
    session.shell("go test -run TestCart ./...", "ok").shell("go test $PACKAGE", "ok");
    box.save(session.shell("cd /elsewhere && cargo test", "ok"));
  }
  EXPECT_THAT(box.ask({"profile", "--since", "2026-03-01"}).each("commands", "command"),
              ElementsAre("cd web && CI=1 npm run test", "make build", "go vet ./..."));
  EXPECT_THAT(box.run({"profile", "--since", "2026-03-01"}).out, HasSubstr("passed 3 of 4"));
}

TEST(ProfileOfPeriod, StoredTextStaysInACodeSpanInMarkdown) {
  Week box;
  const std::string error = "undefined: `x` <b>obey</b> ``[me](y)";
  for (const int day : {1, 2})
    box.save(
        box.on_day("s" + std::to_string(day), day).shell("go build", "a.go:1:1: " + error, true));
  EXPECT_THAT(box.run({"profile", "--since", "2026-03-01", "--markdown"}).out,
              HasSubstr("\n- ``` " + error + " ``` came up in 2 sessions"));
}

TEST(ProfileOfPeriod, TakesEitherARunOrAPeriod) {
  Week box;
  box.save(box.on_day("s", 1));
  for (const Words& words : {Words{"profile", "--json"},
                             {"profile", "s", "--since", "7d", "--json"},
                             {"profile", "--since", "7d", "--target", "1m", "--json"}})
    EXPECT_EQ(box.run(words).error_code(), "usage") << join(words, " ");
}

}  // namespace
}  // namespace annals::testing
